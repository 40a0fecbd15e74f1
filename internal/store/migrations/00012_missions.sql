-- +goose Up
CREATE TABLE mission_events (
    mission TEXT NOT NULL,
    seq     INTEGER NOT NULL,
    event   BLOB NOT NULL, -- as it was signed, with only a digest of its payload
    sealed  BLOB NOT NULL, -- the payload, under a key that is among the household's records
    PRIMARY KEY (mission, seq)
) STRICT;
