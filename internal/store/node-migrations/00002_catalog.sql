-- +goose Up
CREATE TABLE catalog_versions (
	sequence INTEGER PRIMARY KEY
) STRICT;

-- The signed manifest of the latest version, which every replica serves as it is.
CREATE TABLE catalog_head (
	one      INTEGER PRIMARY KEY,
	sequence INTEGER NOT NULL,
	manifest BLOB NOT NULL
) STRICT;

-- Every key that has signed here.
CREATE TABLE catalog_keys (
	kid    TEXT PRIMARY KEY,
	record BLOB NOT NULL
) STRICT;

CREATE TABLE catalog_revisions (
	id       TEXT NOT NULL,
	revision INTEGER NOT NULL,
	hash     TEXT NOT NULL,
	doc      BLOB NOT NULL,
	PRIMARY KEY (id, revision)
) STRICT;

-- What the index holds of each recipe, and the version in which that last changed.
CREATE TABLE catalog_cards (
	id       TEXT PRIMARY KEY,
	sequence INTEGER NOT NULL,
	removal  TEXT NOT NULL,
	card     BLOB NOT NULL
) STRICT;
CREATE INDEX catalog_cards_by_change ON catalog_cards (sequence);

CREATE TABLE catalog_recalls (
	hash     TEXT PRIMARY KEY,
	sequence INTEGER NOT NULL,
	doc      BLOB NOT NULL
) STRICT;
CREATE INDEX catalog_recalls_by_change ON catalog_recalls (sequence);

-- Manifests and recalls from the database that a restore has replaced. They wait
-- for the next start, as a restore may not have the key to sign a version with.
CREATE TABLE catalog_carried (
	hash      TEXT PRIMARY KEY,
	is_recall INTEGER NOT NULL,
	doc       BLOB NOT NULL
) STRICT;

CREATE TABLE catalog_certifications (
	id           TEXT PRIMARY KEY,
	subject      TEXT NOT NULL,
	subject_hash TEXT NOT NULL,
	scheme       TEXT NOT NULL,
	authority    TEXT NOT NULL,
	doc          BLOB NOT NULL
) STRICT;
CREATE INDEX catalog_certifications_by_hash ON catalog_certifications (subject_hash);
CREATE INDEX catalog_certifications_by_subject ON catalog_certifications (subject);

-- Nothing here says who reported, or at what time.
CREATE TABLE catalog_incidents (
	hash TEXT PRIMARY KEY,
	day  TEXT NOT NULL,
	doc  BLOB NOT NULL
) STRICT;

-- What the witness has signed for each log, and its evidence of conflicts.
CREATE TABLE witnessed (
	name TEXT PRIMARY KEY,
	doc  BLOB NOT NULL
) STRICT;
