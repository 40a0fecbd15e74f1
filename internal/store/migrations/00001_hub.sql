-- +goose Up
CREATE TABLE executions (
    n      INTEGER PRIMARY KEY, -- the order of arrival
    id     TEXT NOT NULL UNIQUE,
    state  TEXT NOT NULL,
    seq    INTEGER NOT NULL,
    head   TEXT NOT NULL,       -- the hash of its last ledger event
    status BLOB NOT NULL,
    log    BLOB                 -- a draft until the state is final
) STRICT;
CREATE INDEX executions_by_state ON executions (state, n);

CREATE TABLE ledger_events (
    log     TEXT NOT NULL,
    seq     INTEGER NOT NULL,
    event   BLOB NOT NULL,
    payload BLOB,               -- in hash-only mode, until it is erased
    PRIMARY KEY (log, seq)
) STRICT;

CREATE TABLE ledger_checkpoints (
    log        TEXT NOT NULL,
    seq        INTEGER NOT NULL,
    checkpoint BLOB NOT NULL,
    -- 'wanted' until a witness has answered, then 'given' or 'refused'
    witness    TEXT NOT NULL DEFAULT 'wanted',
    PRIMARY KEY (log, seq)
) STRICT;
CREATE INDEX ledger_checkpoints_unwitnessed ON ledger_checkpoints (witness) WHERE witness = 'wanted';

CREATE TABLE events (
    n       INTEGER PRIMARY KEY, -- has no gaps, unlike id
    id      INTEGER NOT NULL UNIQUE,
    subject TEXT NOT NULL,
    event   BLOB NOT NULL
) STRICT;

CREATE TABLE receipts (
    caller      TEXT NOT NULL,
    key         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    reply       BLOB,
    PRIMARY KEY (caller, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE recalls (
    hash   TEXT PRIMARY KEY,
    recall BLOB NOT NULL
) STRICT;

-- No row id, so that not even the order of arrival is kept.
CREATE TABLE incidents (
    hash   TEXT PRIMARY KEY,
    date   TEXT NOT NULL,
    report BLOB NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX incidents_by_date ON incidents (date);

CREATE TABLE devices (
    id       TEXT PRIMARY KEY,
    manifest BLOB NOT NULL
) STRICT;

-- Times are Unix milliseconds.
CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    hash       BLOB NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    actor      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER,
    revoked_at INTEGER
) STRICT;
