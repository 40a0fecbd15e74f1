package store

import (
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/go-json-experiment/json"
)

// asJSON is a column that holds a value as JSON, to write or to scan into.
type asJSON struct{ value any }

func (j asJSON) Scan(column any) error {
	data, _ := column.([]byte)
	return json.Unmarshal(data, j.value)
}

func (j asJSON) Value() (driver.Value, error) { return json.Marshal(j.value, json.Deterministic(true)) }

// asTime scans a column of Unix milliseconds. NULL is the zero time.
type asTime struct{ t *time.Time }

func (a asTime) Scan(column any) error {
	var ms sql.NullInt64
	err := ms.Scan(column)
	*a.t = instant(ms)
	return err
}
