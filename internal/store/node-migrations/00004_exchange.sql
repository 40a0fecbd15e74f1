-- +goose Up
CREATE TABLE signal_sources (
	name       TEXT PRIMARY KEY,
	credential TEXT NOT NULL UNIQUE, -- its hash
	region_key TEXT NOT NULL,
	region     BLOB NOT NULL
) STRICT;
CREATE INDEX signal_sources_by_region ON signal_sources (region_key);

CREATE TABLE signal_suppliers (
	id   TEXT PRIMARY KEY,
	keys BLOB NOT NULL
) STRICT;

-- The key is what makes a source count once.
CREATE TABLE signal_contributions (
	source TEXT NOT NULL,
	week   TEXT NOT NULL,
	grams  BLOB NOT NULL,
	PRIMARY KEY (source, week)
) STRICT;
CREATE INDEX signal_contributions_by_week ON signal_contributions (week);

-- Weeks that have had their one release, or had too few sources for it.
CREATE TABLE signal_closed_weeks (
	week TEXT PRIMARY KEY
) STRICT;

CREATE TABLE signals (
	kind       TEXT NOT NULL,
	region_key TEXT NOT NULL,
	week       TEXT NOT NULL,
	class      TEXT NOT NULL,
	publisher  TEXT NOT NULL,
	last_day   TEXT NOT NULL,
	published  INTEGER NOT NULL,
	body       BLOB NOT NULL,
	PRIMARY KEY (kind, region_key, week, class, publisher)
) STRICT;
CREATE INDEX signals_by_publisher ON signals (publisher, kind, last_day);
