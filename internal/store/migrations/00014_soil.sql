-- +goose Up
CREATE TABLE soil (
    device TEXT PRIMARY KEY,
    rack   BLOB NOT NULL -- what each kind of vessel and tool has touched
) STRICT;
