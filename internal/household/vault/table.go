package vault

import "context"

// A Row is a sealed record, and the slot that has its key.
type Row struct {
	Slot   int
	Sealed []byte
}

// A Tally tells a database that has lost rows, or is an old copy, from one whose
// records were erased.
type Tally struct {
	Changes int64
	Records int
}

// A Table is all that the database has of a vault, as of one moment.
type Table struct {
	Tally
	Rows []Row
}

// A Change is one transaction. It fails unless the tally is From.
type Change struct {
	From, To Tally
	Add      []Row
	Remove   []int
}

// A Source is a database that can be read.
type Source interface {
	HouseholdTable(ctx context.Context) (Table, error)
}

// A Store keeps the rows. A write is on disk when its method returns.
type Store interface {
	Source
	ChangeHousehold(ctx context.Context, c Change) error
	ReplaceHousehold(ctx context.Context, t Table) error
}
