-- +goose Up
-- Every board asks for each standing recall's alerts, every few seconds. A
-- damaged event is left out, so that it cannot stop the upgrade.
CREATE INDEX events_by_recall ON events (CAST(event AS TEXT) ->> 'record')
	WHERE iif(json_valid(CAST(event AS TEXT)), CAST(event AS TEXT) ->> 'type', NULL) = 'offer.recalled';
