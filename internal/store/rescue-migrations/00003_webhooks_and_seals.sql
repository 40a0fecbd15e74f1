-- +goose Up
CREATE TABLE webhooks (
	n       INTEGER PRIMARY KEY,
	id      TEXT NOT NULL UNIQUE,
	secret  TEXT NOT NULL,
	webhook BLOB NOT NULL
) STRICT;

-- A row is a message that its receiver has not yet taken.
CREATE TABLE webhook_outbox (
	n        INTEGER PRIMARY KEY AUTOINCREMENT,
	webhook  TEXT NOT NULL,
	event    TEXT NOT NULL,
	at       INTEGER NOT NULL,
	due_at   INTEGER NOT NULL,
	attempts INTEGER NOT NULL,
	body     BLOB NOT NULL
) STRICT;
CREATE INDEX webhook_outbox_by_due ON webhook_outbox (webhook, due_at /* then n */);

-- The one key that every replica has to sign with.
CREATE TABLE signer (
	one INTEGER PRIMARY KEY,
	kid TEXT NOT NULL
) STRICT;

-- A row is a signed event of the audit ledger, which covers the entries up to last.
CREATE TABLE audit_seals (
	log        TEXT NOT NULL,
	seq        INTEGER NOT NULL,
	last       INTEGER NOT NULL,
	hash       TEXT NOT NULL,
	event      BLOB NOT NULL,
	checkpoint BLOB NOT NULL,
	PRIMARY KEY (log, seq)
) STRICT;
