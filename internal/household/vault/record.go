package vault

import (
	"errors"
	"fmt"
)

// A Record is one thing that can be erased by itself. Its kind and its id are
// sealed with its data, since either can be telling.
type Record struct {
	Kind, ID string
	// Data is nil in a change that erases the record.
	Data []byte
}

// The limits of a vault. Erasing is never refused for being over one.
const (
	MostName    = 1 << 10 // bytes in a kind, and in an id
	MostData    = 4 << 20 // bytes in a record's data
	MostRecords = 200_000
)

// check names nothing of the record, since its error may be logged.
func (r Record) check() error {
	switch {
	case r.Data == nil:
	case r.Kind == "":
		return errors.New("a household record needs a kind")
	case len(r.Kind) > MostName || len(r.ID) > MostName:
		return fmt.Errorf("a household record's kind or id is longer than %d bytes; use a shorter one", MostName)
	case len(r.Data) > MostData:
		return fmt.Errorf("a household record has %d bytes, and the limit is %d; store less in one", len(r.Data), MostData)
	}
	return nil
}

// An entry is a record that is kept.
type entry struct {
	Record
	// order is the record's place in the order of first writing.
	order uint64
	slot  int
}
