-- +goose Up
CREATE TABLE kitchens (
	id      TEXT PRIMARY KEY,
	kitchen BLOB NOT NULL
) STRICT;

-- Recipes and device manifests, as they arrived. One with no kind is kept only
-- because a run names its hash.
CREATE TABLE kitchen_documents (
	n        INTEGER PRIMARY KEY,
	hash     TEXT NOT NULL UNIQUE,
	kind     TEXT NOT NULL,
	id       TEXT NOT NULL,
	document BLOB NOT NULL
) STRICT;

CREATE TABLE runs (
	id         TEXT PRIMARY KEY,
	kitchen    TEXT NOT NULL,
	serves_at  INTEGER NOT NULL,
	changed_at INTEGER NOT NULL,
	run        BLOB NOT NULL
) STRICT;
CREATE INDEX runs_of_kitchen ON runs (kitchen, serves_at);

-- A lease covers starts_at up to, and not including, ends_at, which a release
-- brings forward.
CREATE TABLE leases (
	id        TEXT PRIMARY KEY,
	kitchen   TEXT NOT NULL,
	station   TEXT NOT NULL,
	run       TEXT NOT NULL,
	starts_at INTEGER NOT NULL,
	ends_at   INTEGER NOT NULL,
	lease     BLOB NOT NULL
) STRICT;
CREATE INDEX leases_of_kitchen ON leases (kitchen, ends_at);
CREATE INDEX leases_of_run ON leases (run);
