-- +goose Up
-- What a party to Missions keeps, as JSON: its view key, accounts, bookings and lessons.
CREATE TABLE provider_records (
	kind    TEXT NOT NULL,
	id      TEXT NOT NULL,
	share   TEXT NOT NULL, -- what it counts towards
	expires INTEGER,
	data    BLOB NOT NULL,
	PRIMARY KEY (kind, id)
) STRICT;
CREATE INDEX provider_records_by_share ON provider_records (kind, share);
CREATE INDEX provider_records_by_expiry ON provider_records (expires);
