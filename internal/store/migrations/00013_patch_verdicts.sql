-- +goose Up
-- Why the hub took or refused each patch of a catalog. They are apart from its progress, which a sync writes whole.
CREATE TABLE patch_verdicts (
    catalog  TEXT NOT NULL PRIMARY KEY,
    verdicts BLOB NOT NULL
) STRICT;
