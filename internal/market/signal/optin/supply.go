package optin

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/trust"
)

// The limits on what is read, in pages of 500, and on the copy, which is one record.
const mostPages, mostKept, largestKept = 10, 400, 8 << 10

// readSupply judges the last copy again if it can get no new one, so that a key's revocation counts offline too.
func (s *Service) readSupply(ctx context.Context, c *Choice, w *work) error {
	keys, err := s.Keys()
	if err != nil {
		return err
	}
	fetched, err := s.fetch(ctx, c, w)
	if err != nil {
		w.Supply, _ = s.verified(w.Supply, keys, c.region())
		return err
	}
	w.Supply, w.Unverified = s.verified(fetched, keys, c.region())
	w.ReadAt = s.Now().UTC().Truncate(time.Second)
	return nil
}

// fetch sends no credential: signals are the same for every reader.
func (s *Service) fetch(ctx context.Context, c *Choice, w *work) (all []document.Raw, _ error) {
	if !w.Asking {
		if err := s.Record(ctx, c.Exchange, household.SignalTold{Region: c.Region}); err != nil {
			return nil, err
		}
		w.Asking = true
	}
	query := url.Values{"region": {c.Region}, "from": {string(s.today().Monday())}, "limit": {"500"}}
	for range mostPages {
		body, err := account{Exchange: c.Exchange}.call(ctx, peer.Request{Path: "/v1/signals/supply?" + query.Encode()})
		if err != nil {
			return nil, err
		}
		var page signal.Page
		if json.Unmarshal(body, &page) != nil || page.Signals == nil || len(page.Signals) > 500 {
			return nil, errors.New("the exchange's answer is no list of signals; check its address")
		}
		if all = append(all, page.Signals...); page.Next == "" {
			break
		}
		query.Set("cursor", page.Next)
	}
	return all, nil
}

// verified takes no exchange's word: a signal has to be valid, of this region, and
// signed by a key that the home trusts for its publisher. It keeps the soonest.
func (s *Service) verified(raws []document.Raw, keys trust.Keyring, region signal.Region) (kept []document.Raw, refused int) {
	type dated struct {
		first signal.Day
		raw   document.Raw
	}
	var sound []dated
	keys = keys.For(trust.ForSignals)
	for _, raw := range raws {
		var one signal.SupplySignal
		doc, err := document.Parse("signal", raw)
		if err != nil || len(raw) > largestKept || conformance.ValidateAs(conformance.KindSupply, doc).Err() != nil || doc.Decode(&one) != nil ||
			one.Region.Key() != region.Key() || keys.Verify(doc, one.Publisher) != trust.OK {
			refused++
		} else if first, last := one.Span(); last >= s.today() {
			sound = append(sound, dated{first, raw})
		}
	}
	slices.SortStableFunc(sound, func(a, b dated) int { return cmp.Compare(a.first, b.first) })
	for _, one := range sound[:min(len(sound), mostKept)] {
		kept = append(kept, one.raw)
	}
	return kept, refused
}

// An Outlook is what a verified signal says.
type Outlook struct {
	Class        signal.Class        `json:"ingredientClass"`
	Availability signal.Availability `json:"availability"`
	From         signal.Day          `json:"from" format:"date"`
	To           signal.Day          `json:"to" format:"date"`
	Publisher    string              `json:"publisher"`
	published    time.Time
}

// outlooks are those that speak of some day from one on, the latest published last.
func (w *work) outlooks(from signal.Day) (all []Outlook) {
	for _, raw := range w.Supply {
		var one signal.SupplySignal
		if json.Unmarshal(raw, &one) != nil {
			continue
		}
		published, _ := one.PublishedAt.Value()
		if first, last := one.Span(); last >= from {
			all = append(all, Outlook{one.Class, one.Availability, first, last, one.Publisher, published})
		}
	}
	slices.SortStableFunc(all, func(a, b Outlook) int { return a.published.Compare(b.published) })
	return all
}

// liftPoints is twice a liked cuisine, and less than a repeat.
const liftPoints = 2

// Lift is for [week.Config], and reads only the copy. A publisher's latest word on
// a class is its vote; a class that nobody has spoken of follows its wider one.
func (s *Service) Lift(in *week.Input) map[string]float64 {
	st, err := s.load()
	if err != nil { // Status reports it, and a plan does without
		return nil
	}
	start := signal.DayOf(in.Start)
	votes, counted := map[signal.Class]int{}, map[[2]string]bool{}
	for _, o := range slices.Backward(st.work.outlooks(max(start, s.today()))) {
		if voter := [2]string{o.Publisher, string(o.Class)}; o.From < start.Plus(week.Days) && !counted[voter] {
			counted[voter] = true
			votes[o.Class] += map[signal.Availability]int{signal.Glut: 1, signal.Short: -1}[o.Availability]
		}
	}
	if len(votes) == 0 {
		return nil
	}
	lift, seen := map[string]float64{}, map[string]bool{}
	for _, r := range in.Recipes {
		for n := range r.Ingredients {
			i := &r.Ingredients[n]
			if seen[i.IngredientID] {
				continue
			}
			seen[i.IngredientID] = true
			food := ingredient.StockOf(i)
			class, _ := classOf(food.Names, i.IngredientID)
			vote, spoken := votes[class]
			if !spoken {
				vote = votes[class.Wider()]
			}
			if vote != 0 {
				lift[food.Key] = liftPoints * float64(cmp.Compare(vote, 0))
			}
		}
	}
	return lift
}
