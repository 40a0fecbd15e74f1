package exchange

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/market/signal"
)

// Privacy is the member x-privacy of a DemandSignal, which says how its figures were made.
type Privacy struct {
	Mechanism string  `json:"mechanism"`
	Epsilon   float64 `json:"epsilon"`
	BoundKg   float64 `json:"boundKg"`
	// NoisyKg may be negative, and so has no bias. The range is MarginKg each side of it, cut off at 0.
	NoisyKg  float64 `json:"noisyKg"`
	MarginKg float64 `json:"marginKg"`
	// Coverage is the probability that the range holds the sum of the clipped contributions.
	Coverage float64 `json:"coverage"`
	// Sources says how to read contributingSources.
	Sources string `json:"sources"`
}

const (
	privacyMember = "x-privacy"
	coverage      = 0.95
)

// Release publishes each week whose delay is over, and returns those that it has
// closed. A week's noise, its signals, the record that it is done and the deletion
// of its contributions are one change, so no replica and no restart draws twice.
func (x *Exchange) Release(ctx context.Context) (closed []signal.Day, _ error) {
	for {
		// Looking first spares the writers' lock on all but one day a week.
		week, err := x.due(ctx, x.Now())
		if err == nil && week != nil {
			err = x.Store.Write(ctx, func(ctx context.Context) (err error) {
				now := x.Now().UTC()
				if week, err = x.due(ctx, now); err != nil || week == nil {
					return err
				}
				return x.release(ctx, *week, now)
			})
		}
		if err != nil || week == nil {
			return closed, err
		}
		closed = append(closed, *week)
	}
}

func (x *Exchange) due(ctx context.Context, now time.Time) (*signal.Day, error) {
	week, err := x.Store.FirstOpenWeek(ctx)
	if err != nil || week == nil {
		return nil, err
	}
	if days, _ := (signal.Period{WeekStart: *week}).Delay(now.UTC()); days < x.Policy.LeastDelayDays {
		return nil, nil
	}
	return week, nil
}

// release counts each source in one region only, so the regions share no epsilon.
func (x *Exchange) release(ctx context.Context, week signal.Day, now time.Time) error {
	shares, err := x.Store.Contributions(ctx, week)
	if err != nil {
		return err
	}
	byRegion := map[string][]Share{}
	for _, s := range shares {
		byRegion[s.Region.Key()] = append(byRegion[s.Region.Key()], s)
	}
	for _, key := range slices.Sorted(maps.Keys(byRegion)) {
		region, sums := byRegion[key][0].Region, signal.Grams{}
		if len(byRegion[key]) < x.Policy.SourcesFor(region) {
			continue
		}
		for _, s := range byRegion[key] {
			for class, grams := range s.Grams.Clip(x.BoundG) { // the bound may have been lowered since
				sums[class] += grams
			}
		}
		for _, class := range signal.Classes() {
			if err := x.publish(ctx, region, week, class, sums[class]+x.noise().Draw(x.Chance), now); err != nil {
				return err
			}
		}
	}
	return x.Store.CloseWeek(ctx, week)
}

// publish is never told the true sum, nor the true count: the count that it
// states is the threshold, which is a true floor and depends on nobody.
func (x *Exchange) publish(ctx context.Context, region signal.Region, week signal.Day, class signal.Class, noisyG int64, now time.Time) error {
	kg := func(grams int64) float64 { return float64(grams) / 1000 }
	margin, period := x.noise().Margin(coverage), signal.Period{WeekStart: week}
	delay, _ := period.Delay(now)
	privacy, err := json.Marshal(Privacy{"discrete_laplace", x.Epsilon, kg(x.BoundG), kg(noisyG), kg(margin), coverage, "at_least"})
	if err != nil {
		return err
	}
	doc, err := document.Of("demand", signal.DemandSignal{
		Profile: signal.Profile, Kind: signal.KindDemand, Publisher: x.Publisher, Region: region, Period: period, Class: class,
		ID:         fmt.Sprintf("ds-%s-%.12s-%s-%s", strings.ToLower(region.Country), hashOf(region.Key()), week, class.Name()),
		QuantityKg: signal.Range{Low: kg(max(noisyG-margin, 0)), High: kg(max(noisyG+margin, 0)), Method: "modelled"},
		Sources:    x.Policy.SourcesFor(region), DelayDays: delay, Basis: "planned_meals", Prices: "none",
		PublishedAt: document.TimestampOf(now), Extensions: document.Extensions{privacyMember: privacy},
	})
	if err == nil {
		err = conformance.ValidateAs(conformance.KindDemand, doc).Err()
	}
	if err == nil {
		doc, err = x.Signer.Sign(doc, now)
	}
	if err == nil {
		_, err = x.Store.PutSignal(ctx, Filed{signal.KindDemand, x.Publisher, region.Key(), class, week, week.Plus(6), now, doc.Canonical()})
	}
	return err
}
