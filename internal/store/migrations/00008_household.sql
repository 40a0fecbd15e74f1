-- +goose Up
CREATE TABLE household_records (
    slot   INTEGER PRIMARY KEY, -- where in household.slots its key is
    sealed BLOB NOT NULL
) STRICT;

-- One row, from the first change on. It shows that rows have gone missing.
CREATE TABLE household_tally (
    id      INTEGER PRIMARY KEY,
    changes INTEGER NOT NULL,
    records INTEGER NOT NULL
) STRICT;
