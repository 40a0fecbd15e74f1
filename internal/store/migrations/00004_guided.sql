-- +goose Up
CREATE TABLE guided_cooks (
    n      INTEGER PRIMARY KEY,
    id     TEXT NOT NULL UNIQUE,
    state  BLOB NOT NULL,
    log    BLOB,         -- signed; NULL while the cook is under way
    recipe BLOB NOT NULL -- the cook's own copy
) STRICT;

CREATE INDEX guided_cooks_under_way ON guided_cooks (n) WHERE log IS NULL;
