package exchange

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/trust"
)

// A Source is one kitchen. Only the operator can know that two names are not the same one.
type Source struct {
	Name   string        `json:"name"`
	Region signal.Region `json:"region"`
}

// A SourcePage says nothing of what its sources have contributed.
type SourcePage struct {
	Sources []Source `json:"sources"`
	// Next is the cursor of the next page, if there is one.
	Next string `json:"next,omitzero"`
}

// An Enrolment is the only place where a source's credential is ever shown.
type Enrolment struct {
	Source
	Credential string `json:"credential"`
}

// A sourceName has no colon, which every organization's id has.
var sourceName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)

func hashOf(credential string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(credential))) }

// Enrol makes a source's one credential.
func (x *Exchange) Enrol(ctx context.Context, s Source) (*Enrolment, error) {
	if !sourceName.MatchString(s.Name) {
		return nil, denial.Errorf(denial.Invalid, "name: give up to 64 lower-case letters, digits and . _ -, such as kitchen-12")
	}
	region, err := signal.ParseRegion(s.Region.String())
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "region: %v", err)
	}
	e := &Enrolment{Source{s.Name, region}, "cws_" + rand.Text()}
	return e, x.Store.Write(ctx, func(ctx context.Context) error {
		// With one spelling a region, a release cannot show by its spelling who took part.
		if neighbour, err := x.Store.SourceIn(ctx, region.Key()); err != nil {
			return err
		} else if neighbour != nil {
			e.Region = neighbour.Region
		}
		added, err := x.Store.AddSource(ctx, e.Source, hashOf(e.Credential))
		if err == nil && !added {
			return denial.Errorf(denial.Conflict, "%s is enrolled already, and a kitchen has one credential; to replace it, revoke the source first", s.Name)
		}
		return err
	})
}

// A Supplier publishes supply signals.
type Supplier struct {
	ID   string        `json:"id"`
	Keys trust.Keyring `json:"keys"`
}

const mostSupplierKeys = 10

// EnrolSupplier takes the operator's word that the keys are the organization's.
// They take the place of any that it had.
func (x *Exchange) EnrolSupplier(ctx context.Context, s Supplier) error {
	if !organization().MatchString(s.ID) {
		return denial.Errorf(denial.Invalid, "id: give %s", anOrganization)
	}
	if len(s.Keys) == 0 || len(s.Keys) > mostSupplierKeys {
		return denial.Errorf(denial.Invalid, "keys: give from 1 to %d public keys", mostSupplierKeys)
	}
	var keys trust.Keyring
	for i, key := range s.Keys {
		if err := key.Check(); err != nil {
			return denial.Errorf(denial.Invalid, "keys/%d: %v", i, err)
		} else if key.IsTestKey() {
			return denial.Errorf(denial.Invalid, "keys/%d: this is a test key, whose private half is public; make one with cookwala key new", i)
		}
		key.Actor, key.Extensions = s.ID, nil
		keys = append(keys, key)
	}
	return x.Store.PutSupplier(ctx, s.ID, keys)
}

// Revoke ends a source, with its contributions, or a supplier, with its signals.
func (x *Exchange) Revoke(ctx context.Context, name string) error {
	return x.Store.Write(ctx, func(ctx context.Context) (err error) {
		found := false
		if sourceName.MatchString(name) {
			found, err = x.Store.DropSource(ctx, name)
		} else if organization().MatchString(name) {
			found, err = x.Store.DropSupplier(ctx, name)
		}
		if err == nil && !found {
			return denial.Errorf(denial.NotFound, "no source or supplier is enrolled as %.80q", name)
		}
		return err
	})
}
