-- +goose Up
-- Every board asks for each standing recall's alerts, every few seconds.
CREATE INDEX events_by_recall ON events (CAST(event AS TEXT) ->> 'record') WHERE CAST(event AS TEXT) ->> 'type' = 'offer.recalled';
