package rescue

import (
	"context"
	"iter"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Store keeps a program's records. What is not there is nil, and no error.
type Store interface {
	// Write runs do in one durable transaction, which every call with do's
	// context joins. Inside another Write, an error undoes only its own part.
	Write(ctx context.Context, do func(context.Context) error) error
	// Read runs do on the records as of one moment.
	Read(ctx context.Context, do func(context.Context) error) error

	Record(ctx context.Context, kind, id string) (*Record, error)
	RecordByCode(ctx context.Context, code string) (*Record, error)
	Records(ctx context.Context, q Query) iter.Seq2[*Record, error]
	// Due returns some of the offers whose DueAt has come, the earliest first.
	Due(ctx context.Context, now time.Time, limit int) ([]Record, error)
	PutRecord(ctx context.Context, r *Record) error

	// AddEvent numbers e, among all events and among its offer's.
	AddEvent(ctx context.Context, e *Event) error
	Events(ctx context.Context, after int64, limit int) ([]Event, error)
	OfferEvents(ctx context.Context, offer string) ([]Event, error)
	// Alerts returns the offers that a recall has told an organization of, the latest first.
	Alerts(ctx context.Context, recall, org string, limit int) ([]string, error)
	Cursor(ctx context.Context, reader string) (int64, error)
	PutCursor(ctx context.Context, reader string, n int64) error

	AddAudit(ctx context.Context, at time.Time, hash string) error
	Audit(ctx context.Context, after int64, limit int) ([]AuditEntry, error)

	Receipt(ctx context.Context, key string) (*Receipt, error)
	AddReceipt(ctx context.Context, key string, r *Receipt, at time.Time) error

	Settings(ctx context.Context) ([]byte, error)
	PutSettings(ctx context.Context, settings []byte) error
	Packs(ctx context.Context) ([][]byte, error)
	AddPack(ctx context.Context, ref string, pack []byte) error
	Organization(ctx context.Context, id string) (*Organization, error)
	Organizations(ctx context.Context) ([]Organization, error)
	PutOrganization(ctx context.Context, o *Organization) error

	// Purge deletes the records last changed before one time, and the receipts
	// from before another. An offer goes together with all that belongs to it.
	// Open offers, standing recalls and the audit log stay.
	Purge(ctx context.Context, records, receipts time.Time) error
}

// A Record is a stored document and what it is looked up by.
type Record struct {
	Kind, ID string
	// Offer is the one that the document belongs to, or is.
	Offer string
	// Org is the donor, the claimant, the receiver or the server.
	Org string
	// Day is the date that reports count it under.
	Day string
	// State, Code and ClosesAt are an offer's. DueAt is when it changes by itself.
	State           humanitarian.State
	Code            string
	ClosesAt, DueAt time.Time
	// Fingerprint is the hash of the document as it first arrived.
	Fingerprint string
	ChangedAt   time.Time
	// Void is a record that a coordinator has struck out.
	Void bool
	Body []byte
}

// A Query selects records of one kind. Other members count if they are set.
type Query struct {
	Kind, Offer, Org string
	States           []humanitarian.State
	// From and To are the first and the last day.
	From, To    string
	WithVoid    bool
	Order       Order
	Skip, Limit int
	// After is the id of the record that the page before ended on. Unlike Skip,
	// it holds its place while other records come and go.
	After string
}

// An Order is a sequence of records.
type Order int

// The orders. Age goes by the day, or by recording for the records of one offer.
// SoonestFirst goes by the end of an offer's window.
const (
	OldestFirst Order = iota
	NewestFirst
	SoonestFirst
)

// A Receipt is how a call with a key was answered.
type Receipt struct {
	Fingerprint string
	Reply       []byte
	// Refusal is an *Error as JSON, or nil.
	Refusal []byte
}
