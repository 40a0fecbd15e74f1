-- +goose Up
CREATE TABLE own_recipes (
    n        INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so that with the count it marks any change
    id       TEXT NOT NULL,
    revision INTEGER NOT NULL,
    recipe   BLOB NOT NULL,
    UNIQUE (id, revision)
) STRICT;

CREATE TABLE traces (
    id    TEXT PRIMARY KEY, -- an execution's
    trace BLOB NOT NULL
) STRICT;
