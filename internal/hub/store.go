package hub

import (
	"context"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/ledger"
)

// A Store is the hub's durable memory. What is absent is nil, not an error.
type Store interface {
	// Commit writes all of the changes or none. Writing one twice is harmless.
	Commit(ctx context.Context, changes ...*Change) error

	Execution(ctx context.Context, id string) (*Execution, error)
	// Executions lists those in a state, or in any, that are older than the
	// one at a place, newest first. It leaves out their logs.
	Executions(ctx context.Context, state execution.State, before int64, limit int) ([]Execution, error)
	Trace(ctx context.Context, id string) ([]byte, error)
	Meal(ctx context.Context, id string) (*StoredMeal, error)
	Receipt(ctx context.Context, caller, key string) (*Receipt, error)

	// Events lists those after an id, oldest first. Only recent ones are kept.
	Events(ctx context.Context, after int64, limit int) ([]Event, error)
	LastEventID(ctx context.Context) (int64, error)

	Ledger(ctx context.Context, id string) (*ledger.Bundle, error)
	ErasePayloads(ctx context.Context, id string) error
	// Unwitnessed lists ledgers whose last checkpoint no witness has answered for.
	Unwitnessed(ctx context.Context, limit int) ([]string, error)
	// Witnessed replaces that checkpoint or, given nil, notes that it was refused.
	Witnessed(ctx context.Context, id string, checkpoint []byte) error

	Recalls(ctx context.Context) ([][]byte, error)
	// Incidents lists reports, latest date first.
	Incidents(ctx context.Context, skip, limit int) ([][]byte, error)
	CountIncidents(ctx context.Context) (int, error)
	DeleteIncidents(ctx context.Context) error

	// Soil has each device's record of what its vessels and tools have touched.
	Soil(ctx context.Context) (map[string][]byte, error)

	Devices(ctx context.Context) (map[string][]byte, error)
	PutDevice(ctx context.Context, id string, manifest []byte) error
	DeleteDevice(ctx context.Context, id string) (found bool, err error)
}

// A Change is what one decision leaves behind. Any part may be absent.
type Change struct {
	Execution *Execution
	// Trace replaces the execution's, as JSON.
	Trace []byte
	// Records and Checkpoint belong to the execution's ledger.
	Records    []ledger.Record
	Checkpoint []byte
	Events     []Event
	Receipt    *Receipt
	Meal       *StoredMeal
	Recall     *Filed
	Incident   *Filed
	// Soil replaces the records of these devices.
	Soil map[string][]byte
}

// An Execution is a request that the hub has answered, as it is stored.
type Execution struct {
	// Place is in the order of arrival. The store assigns it.
	Place int64
	Snapshot
	// Head is the hash of the last event in its ledger.
	Head string
}

// A Snapshot is an execution at one moment.
type Snapshot struct {
	ID    string
	State execution.State
	Seq   int
	// Status is a [Status] as JSON.
	Status []byte
	// Log is an ExecutionLog: a draft until the state is final, and nil for a refusal.
	Log []byte
}

// A StoredMeal never changes. Its dishes are executions, under their [DishID].
type StoredMeal struct {
	ID       string
	Dishes   int
	Schedule []byte
}

// A Receipt shows that a caller's idempotency key has been used, and for what.
type Receipt struct {
	Caller string
	// Key is a hash of the key, and Fingerprint one of what was asked.
	Key, Fingerprint string
	// Reply is set where a repeat gets the first result rather than the latest.
	Reply []byte
}

// An Event is a CloudEvent as JSON. Its ID is above that of every earlier one.
type Event struct {
	ID      int64
	Subject string
	JSON    []byte
}

// Filed is a document that is kept as it came, once.
type Filed struct {
	Hash string
	// Date is that of an incident.
	Date string
	JSON []byte
}
