// Package registry lists pointers to what others host, under namespaces that
// they have proved, with a directory of organizations and their conformance
// reports. It keeps no content, and fetches nothing but proofs.
package registry

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/trust"
)

// A Registry keeps all its state in its Store, so that any replica can answer.
type Registry struct {
	Store  Store
	Proofs Proofs
	Signer *trust.Signer
	// Address is the registry's own base URL.
	Address string
	// Programs are the did:web ids that may vouch for an organization with no domain.
	Programs []string
	// Trusted returns the operator's trust list.
	Trusted func() (trust.Keyring, error)
	Now     func() time.Time
}

// Proofs reads what the holder of a domain has published. Its errors are safe to show.
type Proofs interface {
	TXT(ctx context.Context, domain string) ([]string, error)
	WellKnown(ctx context.Context, domain string) (lines []string, err error)
}

// A Caller is the operator, or whoever holds a token.
type Caller struct {
	Operator bool
	Token    string
}

// A Store is a registry's database. A method that finds nothing returns nil.
type Store interface {
	Write(ctx context.Context, do func(context.Context) error) error

	// ChallengeKey returns the key that challenges are sealed with, which is fresh if there was none.
	ChallengeKey(ctx context.Context, fresh []byte) ([]byte, error)
	ChallengeSpent(ctx context.Context, token string) (bool, error)
	// SpendChallenge reports false if it was spent already.
	SpendChallenge(ctx context.Context, token string, expires, now time.Time) (bool, error)
	AddGrant(ctx context.Context, tokenHash string, g Grant) error
	Grant(ctx context.Context, tokenHash string, now time.Time) (*Grant, error)
	// IsProved reports whether a namespace has a live token or key.
	IsProved(ctx context.Context, namespace string, now time.Time) (bool, error)
	DropGrant(ctx context.Context, tokenHash string) error
	// DropProofs drops every token and key of a namespace.
	DropProofs(ctx context.Context, namespace string) error
	BindKey(ctx context.Context, namespace string, key BoundKey) error
	BoundKeys(ctx context.Context, namespace string, now time.Time) ([]BoundKey, error)

	AddVersion(ctx context.Context, v Version, words string, recipes []Held) error
	// MoveVersion saves a version's new status.
	MoveVersion(ctx context.Context, v Version) error
	// Versions lists the newest first.
	Versions(ctx context.Context, f Filter) ([]Version, error)
	CountVersions(ctx context.Context, namespace string) (int, error)
	// HeldRecipes returns a version's recipes; with ownOnly, those that no other namespace listed earlier.
	HeldRecipes(ctx context.Context, seq int64, ownOnly bool) ([]Held, error)
	HasRegistryRecall(ctx context.Context, id string) (bool, error)
	AddRegistryRecall(ctx context.Context, id string, at time.Time, doc []byte) error
	RegistryRecalls(ctx context.Context, since time.Time) ([][]byte, error)

	PutListing(ctx context.Context, id string, doc []byte) error
	Listing(ctx context.Context, id string) ([]byte, error)
	Listings(ctx context.Context) ([][]byte, error)

	PutReport(ctx context.Context, r Report) error
	// Reports lists the newest first: the one with this hash, or else up to limit below the cursor.
	Reports(ctx context.Context, hash string, cursor int64, limit int) ([]Report, error)
	CountReports(ctx context.Context, namespace string) (int, error)
}

// A Version is one entry, as it is kept.
type Version struct {
	// Seq counts versions in the order of publishing.
	Seq           int64
	Name, Version string
	Kind          listing.Kind
	Status        listing.Status
	// Hash is that of the entry on the day it was published.
	Hash string
	Doc  []byte
}

// A Held is a recipe in a collection.
type Held struct{ ID, Hash string }

// id is the name in which the registry signs.
func (r *Registry) id() string { return r.Signer.Record().Owner() }

func digest(text string) string { return Digest([]byte(text)) }

// amend returns doc with top-level members set to these values, or removed where one is nil.
func amend(doc *document.Document, members map[string]any) (*document.Document, error) {
	changes := map[string]document.Raw{}
	for name, value := range members {
		pointer := document.Pointer(name)
		if value == nil {
			if doc.At(pointer) != nil {
				changes[pointer] = nil
			}
			continue
		}
		text, err := document.Marshal(value)
		if err != nil {
			return nil, err
		}
		changes[pointer] = text
	}
	return doc.Edit(changes)
}

func raws(docs [][]byte) []document.Raw {
	list := make([]document.Raw, len(docs))
	for i, doc := range docs {
		list[i] = doc
	}
	return list
}
