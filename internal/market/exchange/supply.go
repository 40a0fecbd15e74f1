package exchange

import (
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/trust"
)

// The limits on supply signals.
const (
	LargestSignal = 8 << 10
	// mostSupply is for one publisher's signals of days that it can still write about.
	mostSupply           = 5000
	supplyDaysBack       = 28
	supplyDaysAhead      = 366
	mostClassName, drift = 100, time.Hour
)

// Supply takes a signal that its own publisher has signed, from anyone, and will serve it with every member that it came with.
func (x *Exchange) Supply(ctx context.Context, doc *document.Document) error {
	var s signal.SupplySignal
	err := conformance.ValidateAs(conformance.KindSupply, doc).Err()
	if err == nil {
		err = doc.Decode(&s)
	}
	if err != nil {
		return denial.Errorf(denial.Invalid, "%v", err)
	}
	published, _ := s.PublishedAt.Value() // it is valid
	first, last := s.Span()
	earliest := x.today().Plus(-supplyDaysBack)
	switch {
	case strings.ContainsFunc(s.Region.Admin1, unicode.IsControl) || len(s.Class) > mostClassName:
		return denial.Errorf(denial.Invalid, "a region has no control characters, and a class has up to %d letters", mostClassName)
	case published.After(x.Now().Add(drift)): // nothing could replace it until then
		return denial.Errorf(denial.Invalid, "/publishedAt: this is still to come; check the clock")
	case last < earliest || first < x.today().Plus(-supplyDaysAhead) || last > x.today().Plus(supplyDaysAhead):
		return denial.Errorf(denial.Invalid, "a signal's days have to be within a year of today, and end no more than %d days ago", supplyDaysBack)
	}
	return x.Store.Write(ctx, func(ctx context.Context) error {
		keys, err := x.Store.SupplierKeys(ctx)
		if err != nil {
			return err
		}
		var own trust.Keyring
		for _, key := range keys {
			if key.Actor == s.Publisher {
				own = append(own, key)
			}
		}
		if reason := own.Verify(doc, s.Publisher); reason != trust.OK {
			return denial.Errorf(denial.Forbidden, "this is not signed with a key that is enrolled for %s (%s); sign it with cookwala sign, and have the operator enrol the key", s.Publisher, reason)
		}
		kept, err := x.Store.PutSignal(ctx, Filed{signal.KindSupply, s.Publisher, s.Region.Key(), s.Class, s.Period.WeekStart, last, published, doc.Canonical()})
		if err != nil {
			return err
		} else if !kept {
			return denial.Errorf(denial.Conflict, "a signal for this region, week and class has been published since; to replace it, give a later publishedAt")
		}
		count, err := x.Store.CountSupply(ctx, s.Publisher, earliest)
		if err == nil && count > mostSupply {
			return denial.Errorf(denial.Conflict, "a publisher may have %d signals for recent and coming weeks; wait for some to pass", mostSupply)
		}
		return err
	})
}

// Prune deletes the supply signals that are too old to be handed in. Demand stays: a reserve is made from it.
func (x *Exchange) Prune(ctx context.Context) (pruned bool, err error) {
	err = x.Store.Write(ctx, func(ctx context.Context) (err error) {
		pruned, err = x.Store.DropSupply(ctx, x.today().Plus(-supplyDaysBack))
		return err
	})
	return pruned && err == nil, err
}
