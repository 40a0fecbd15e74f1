// Package gateway turns text messages into a rescue program's documents, and
// the program's events into text messages.
//
// Phone numbers stop here. A number selects an organization and is known to
// everything else by a random id: no document, receipt, log or error has one.
package gateway

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
)

// A Gateway is a program's door for text messages.
type Gateway struct {
	program   *rescue.Program
	store     Store
	strangers allowance
}

// New returns the gateway of a program. Both must use one database.
func New(program *rescue.Program, store Store) *Gateway {
	return &Gateway{program: program, store: store}
}

// A Store keeps the gateway's tables, and joins the transaction of the context
// that it is given. What is not there is nil or zero, and no error.
type Store interface {
	rescue.Store

	Number(ctx context.Context, phone string) (*Number, error)
	Numbers(ctx context.Context) ([]Number, error)
	PutNumber(ctx context.Context, n *Number) error
	// DeleteNumber also deletes the messages to and from it.
	DeleteNumber(ctx context.Context, id string) (found bool, _ error)
	// Scrub takes what has been deleted off the disk.
	Scrub(ctx context.Context) error

	// RecentKey returns the key under which a message was taken, if that was since a time.
	RecentKey(ctx context.Context, number, digest string, since time.Time) (string, error)
	AddRecent(ctx context.Context, r Recent) error
	// ForgetRecent forgets all of a number's messages, or the fleeting ones and those before a time.
	ForgetRecent(ctx context.Context, number string, all bool, before time.Time) error

	// AddServing numbers a distribution, and Serving returns its id.
	AddServing(ctx context.Context, distribution string, at time.Time) (int64, error)
	Serving(ctx context.Context, n int64) (string, error)

	AddNotice(ctx context.Context, n *Notice) error
	// DueNotice returns the waiting notice that is most urgent.
	DueNotice(ctx context.Context, now time.Time) (*Notice, error)
	// UpdateNotice stores a notice's Status, Tries and DueAt.
	UpdateNotice(ctx context.Context, n *Notice) error
	// Announced counts the announcements queued since a time, by number.
	Announced(ctx context.Context, since time.Time) (map[string]int, error)
}
