-- +goose Up
-- The last good price sheet, as JSON.
CREATE TABLE shop_sheet (
	one      INTEGER PRIMARY KEY,
	hash     TEXT NOT NULL,
	at       INTEGER NOT NULL,
	products BLOB NOT NULL
) STRICT;

-- One with no quote only bars its id. Details are the address, which goes sooner.
CREATE TABLE shop_orders (
	id         TEXT PRIMARY KEY,
	quote      TEXT UNIQUE,
	at         INTEGER NOT NULL,
	record     BLOB NOT NULL,
	details    BLOB,
	held_until INTEGER -- while it holds stock, and the grocer has not confirmed it
) STRICT;
CREATE INDEX shop_orders_by_hold ON shop_orders (held_until);
CREATE INDEX shop_orders_by_age ON shop_orders (at);

-- What each order has taken off one count of a product's stock.
CREATE TABLE shop_takings (
	order_id TEXT NOT NULL,
	offer    TEXT NOT NULL,
	counted  TEXT NOT NULL,
	packs    INTEGER NOT NULL,
	PRIMARY KEY (order_id, offer)
) STRICT;
