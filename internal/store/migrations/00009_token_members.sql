-- +goose Up
ALTER TABLE tokens ADD COLUMN member TEXT NOT NULL DEFAULT '';
UPDATE tokens SET member = 'owner' WHERE role = 'operator';
