-- +goose Up
-- Times are Unix milliseconds.
CREATE TABLE settings (
	one      INTEGER PRIMARY KEY,
	settings BLOB NOT NULL
) STRICT;

CREATE TABLE packs (
	n    INTEGER PRIMARY KEY,
	ref  TEXT NOT NULL UNIQUE,
	pack BLOB NOT NULL
) STRICT;

CREATE TABLE organizations (
	id           TEXT PRIMARY KEY,
	secret_hash  TEXT NOT NULL,
	disabled     INTEGER NOT NULL,
	organization BLOB NOT NULL
) STRICT;

-- The body is the document. Every other column is there to find it by.
CREATE TABLE records (
	n           INTEGER PRIMARY KEY,
	kind        TEXT NOT NULL,
	id          TEXT NOT NULL,
	offer       TEXT NOT NULL,
	org         TEXT NOT NULL,
	day         TEXT NOT NULL,
	state       TEXT NOT NULL,
	code        TEXT NOT NULL,
	closes_at   INTEGER,
	due_at      INTEGER,
	fingerprint TEXT NOT NULL,
	changed_at  INTEGER NOT NULL,
	void        INTEGER NOT NULL,
	body        BLOB NOT NULL,
	UNIQUE (kind, id)
) STRICT;
CREATE INDEX records_by_day ON records (kind, day /* then n */);
CREATE INDEX records_of_offer ON records (offer, kind) WHERE offer != '' AND kind != 'Offer';
CREATE INDEX offers_by_state ON records (state, closes_at /* then n */) WHERE state != '';
CREATE UNIQUE INDEX offers_by_code ON records (code) WHERE code != '';
CREATE INDEX offers_by_due ON records (due_at) WHERE due_at IS NOT NULL;

-- Readers' cursors are numbers of events, so none is ever used again.
CREATE TABLE events (
	n     INTEGER PRIMARY KEY AUTOINCREMENT,
	offer TEXT NOT NULL,
	seq   INTEGER NOT NULL,
	event BLOB NOT NULL,
	UNIQUE (offer, seq)
) STRICT;

CREATE TABLE cursors (
	reader TEXT PRIMARY KEY,
	n      INTEGER NOT NULL
) STRICT;

CREATE TABLE audit (
	n    INTEGER PRIMARY KEY,
	at   INTEGER NOT NULL,
	hash TEXT NOT NULL
) STRICT;

CREATE TABLE receipts (
	key         TEXT PRIMARY KEY,
	at          INTEGER NOT NULL,
	fingerprint TEXT NOT NULL,
	reply       BLOB,
	refusal     BLOB
) STRICT;
