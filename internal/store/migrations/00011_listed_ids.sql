-- +goose Up
-- The ids that catalogs have listed a revision under, other than its own. A recall
-- may name one, and a catalog drops what it recalls, so a row outlives the listing.
CREATE TABLE listed_ids (
    hash TEXT NOT NULL,
    id   TEXT NOT NULL,
    PRIMARY KEY (hash, id)
) STRICT, WITHOUT ROWID;

INSERT OR IGNORE INTO listed_ids SELECT hash, id FROM catalog_recipes JOIN catalog_items USING (catalog, hash)
    WHERE iif(json_valid(CAST(item AS TEXT)), id IS NOT CAST(item AS TEXT) ->> 'id', 0);
