-- +goose Up
-- The only place for a phone number. Everything else has the id.
CREATE TABLE sms_numbers (
	id       TEXT PRIMARY KEY,
	phone    TEXT NOT NULL UNIQUE,
	org      TEXT NOT NULL REFERENCES organizations ON DELETE CASCADE,
	language TEXT NOT NULL,
	quiet    INTEGER NOT NULL,
	used_at  INTEGER NOT NULL
) STRICT;

-- Messages that came without a provider's id, and the keys made up for them.
CREATE TABLE sms_recent (
	number   TEXT NOT NULL REFERENCES sms_numbers ON DELETE CASCADE,
	digest   TEXT NOT NULL,
	key      TEXT NOT NULL,
	fleeting INTEGER NOT NULL,
	at       INTEGER NOT NULL,
	PRIMARY KEY (number, digest)
) STRICT;

-- Distribution 12 is D12 in a message. No number is ever used again.
CREATE TABLE sms_servings (
	n            INTEGER PRIMARY KEY AUTOINCREMENT,
	distribution TEXT NOT NULL,
	at           INTEGER NOT NULL
) STRICT;

CREATE TABLE sms_outbox (
	n          INTEGER PRIMARY KEY AUTOINCREMENT,
	number     TEXT NOT NULL REFERENCES sms_numbers ON DELETE CASCADE,
	topic      INTEGER NOT NULL,
	offer      TEXT NOT NULL,
	text       TEXT NOT NULL,
	status     TEXT NOT NULL,
	tries      INTEGER NOT NULL,
	queued_at  INTEGER NOT NULL,
	due_at     INTEGER NOT NULL,
	expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sms_outbox_waiting ON sms_outbox (topic, due_at /* then n */) WHERE status = 'waiting';
CREATE INDEX sms_outbox_of_number ON sms_outbox (number, status);
CREATE INDEX sms_outbox_by_age ON sms_outbox (queued_at);
