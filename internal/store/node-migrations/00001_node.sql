-- +goose Up
-- The one key that every replica has to sign with.
CREATE TABLE signer (
	one INTEGER PRIMARY KEY,
	kid TEXT NOT NULL
) STRICT;

CREATE TABLE receipts (
	key         TEXT PRIMARY KEY,
	at          INTEGER NOT NULL,
	fingerprint TEXT NOT NULL,
	reply       BLOB NOT NULL
) STRICT;
CREATE INDEX receipts_by_age ON receipts (at);
