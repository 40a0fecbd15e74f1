-- +goose Up
-- The key that seals challenges, which are not stored until they are spent.
CREATE TABLE registry_seal (
	one INTEGER PRIMARY KEY,
	key BLOB NOT NULL
) STRICT;

CREATE TABLE registry_spent (
	token   TEXT PRIMARY KEY,
	expires INTEGER NOT NULL
) STRICT;

CREATE TABLE registry_tokens (
	hash      TEXT PRIMARY KEY,
	namespace TEXT NOT NULL,
	method    TEXT NOT NULL,
	proved_at INTEGER NOT NULL,
	expires   INTEGER NOT NULL
) STRICT;
CREATE INDEX registry_tokens_by_namespace ON registry_tokens (namespace);

CREATE TABLE registry_keys (
	namespace TEXT NOT NULL,
	kid       TEXT NOT NULL,
	record    BLOB NOT NULL,
	expires   INTEGER NOT NULL,
	PRIMARY KEY (namespace, kid)
) STRICT;

CREATE TABLE registry_versions (
	seq       INTEGER PRIMARY KEY AUTOINCREMENT,
	namespace TEXT NOT NULL,
	name      TEXT NOT NULL,
	version   TEXT NOT NULL,
	kind      TEXT NOT NULL,
	status    TEXT NOT NULL,
	words     TEXT NOT NULL,
	hash      TEXT NOT NULL,
	doc       BLOB NOT NULL,
	UNIQUE (name, version)
) STRICT;
CREATE INDEX registry_versions_by_namespace ON registry_versions (namespace);

-- The recipes of a collection that was sent along, for a recall to name.
CREATE TABLE registry_recipes (
	seq       INTEGER NOT NULL,
	id        TEXT NOT NULL,
	hash      TEXT NOT NULL,
	namespace TEXT NOT NULL,
	PRIMARY KEY (seq, id)
) STRICT;
CREATE INDEX registry_recipes_by_hash ON registry_recipes (hash, seq);

CREATE TABLE registry_recalls (
	seq INTEGER PRIMARY KEY AUTOINCREMENT,
	id  TEXT NOT NULL UNIQUE,
	at  INTEGER NOT NULL,
	doc BLOB NOT NULL
) STRICT;

CREATE TABLE registry_directory (
	id  TEXT PRIMARY KEY,
	doc BLOB NOT NULL
) STRICT;

CREATE TABLE registry_reports (
	seq       INTEGER PRIMARY KEY AUTOINCREMENT,
	hash      TEXT NOT NULL UNIQUE,
	namespace TEXT NOT NULL,
	declared  BLOB NOT NULL,
	verified  BLOB,
	certified BLOB
) STRICT;
