-- +goose Up
-- Every board asks for each standing recall's alerts, every few seconds. A row is
-- the latest event by which a recall told an organization of an offer.
CREATE TABLE alerts (
	recall TEXT NOT NULL,
	org    TEXT NOT NULL,
	offer  TEXT NOT NULL,
	event  INTEGER NOT NULL,
	PRIMARY KEY (recall, org, offer)
) STRICT;
