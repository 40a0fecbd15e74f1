-- +goose Up
-- A row outlives the following, since it bars older and unsigned manifests.
CREATE TABLE catalogs (
    url        TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    mirrors    BLOB NOT NULL,
    priority   INTEGER NOT NULL,
    owners     BLOB NOT NULL,
    verified   INTEGER NOT NULL,
    followed   INTEGER NOT NULL,
    distrusted INTEGER NOT NULL DEFAULT 0,
    consent    INTEGER NOT NULL DEFAULT 0,
    stamp      INTEGER NOT NULL DEFAULT 1, -- rises with each change to the shelf
    progress   BLOB NOT NULL DEFAULT x'7b7d',
    manifest   BLOB
) STRICT;

-- Verified pages and recipes, of the version in use or of one on its way.
CREATE TABLE catalog_items (
    catalog TEXT NOT NULL REFERENCES catalogs,
    hash    TEXT NOT NULL,
    item    BLOB NOT NULL,
    PRIMARY KEY (catalog, hash)
) STRICT;

CREATE TABLE catalog_recipes (
    catalog TEXT NOT NULL REFERENCES catalogs,
    id      TEXT NOT NULL, -- the index's
    hash    TEXT NOT NULL,
    PRIMARY KEY (catalog, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE catalog_wants (
    catalog TEXT NOT NULL REFERENCES catalogs,
    id      TEXT NOT NULL,
    PRIMARY KEY (catalog, id)
) STRICT, WITHOUT ROWID;

-- As with the reports themselves, the order of arrival is not kept.
CREATE TABLE outgoing_reports (
    catalog TEXT NOT NULL REFERENCES catalogs,
    hash    TEXT NOT NULL REFERENCES incidents ON DELETE CASCADE,
    key     TEXT NOT NULL,
    PRIMARY KEY (hash, catalog)
) STRICT, WITHOUT ROWID;

-- The queue follows the reports and the consent in their own transactions, so no crash comes between.
-- +goose StatementBegin
CREATE TRIGGER queue_report AFTER INSERT ON incidents BEGIN
    INSERT INTO outgoing_reports SELECT url, NEW.hash, lower(hex(randomblob(16))) FROM catalogs WHERE consent;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER withdraw_reports AFTER UPDATE OF consent ON catalogs WHEN NOT NEW.consent BEGIN
    DELETE FROM outgoing_reports WHERE catalog = NEW.url;
END;
-- +goose StatementEnd
