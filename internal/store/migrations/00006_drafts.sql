-- +goose Up
CREATE TABLE drafts (
    recipe TEXT PRIMARY KEY, -- the id of a recipe that is under review
    draft  BLOB NOT NULL
) STRICT;

-- A draft quotes its recipe, so it goes when that does.
-- +goose StatementBegin
CREATE TRIGGER drafts_go_with_recipes AFTER DELETE ON own_recipes BEGIN
    DELETE FROM drafts WHERE recipe = old.id;
END;
-- +goose StatementEnd
