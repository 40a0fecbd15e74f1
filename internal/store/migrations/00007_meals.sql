-- +goose Up
CREATE TABLE meals (
    id       TEXT PRIMARY KEY,
    dishes   INTEGER NOT NULL, -- each is an execution, named after the meal
    schedule BLOB NOT NULL
) STRICT;
