-- +goose Up
CREATE TABLE alerts (
    key   TEXT PRIMARY KEY,
    alert BLOB NOT NULL -- JSON
) STRICT;
