-- +goose Up
-- A mandate is named by its hash. Amounts are decimal text, times Unix milliseconds.
CREATE TABLE mandate_charges (
    agent        TEXT NOT NULL,
    key          TEXT NOT NULL,
    mandate      TEXT NOT NULL,
    action       TEXT NOT NULL,
    amount       TEXT NOT NULL,
    currency     TEXT NOT NULL,
    provider     TEXT NOT NULL,
    confirmed_by TEXT NOT NULL,
    total        TEXT NOT NULL, -- of the mandate in this currency, just after this charge
    charged_at   INTEGER NOT NULL,
    PRIMARY KEY (agent, key)
) STRICT;
CREATE INDEX mandate_charges_by_provider ON mandate_charges (mandate, provider);

-- SQL would add the amounts as floats, so the sums are kept.
CREATE TABLE mandate_totals (
    mandate  TEXT NOT NULL,
    currency TEXT NOT NULL,
    total    TEXT NOT NULL,
    PRIMARY KEY (mandate, currency)
) STRICT, WITHOUT ROWID;

CREATE TABLE mandate_revocations (
    mandate    TEXT PRIMARY KEY,
    revoked_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
