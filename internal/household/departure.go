package household

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// The limits on the record of what has left. Nothing leaves that cannot be recorded.
const (
	DepartureDays  = 730
	MostDepartures = 10_000
	// leastDepartureDays is how long an entry stays even in a full record, so that
	// nobody hides what it was told by asking more.
	leastDepartureDays = 30
	// MostReleasesADay is for one outsider that asks for itself.
	MostReleasesADay = 50
)

// A Departure is something that an outsider was told. The same thing told again
// on the same day only adds to Times.
type Departure struct {
	Outsider
	At          time.Time   `json:"at"`
	Times       int         `json:"times"`
	Constraints []Told      `json:"constraints,omitzero"`
	Disclosed   []Disclosed `json:"disclosed,omitzero"`
	Answer      *Answer     `json:"answer,omitzero"`
	Signal      *SignalTold `json:"signal,omitzero"`
	Errand      *Errand     `json:"errand,omitzero"`
	// Report is the date and the category of an anonymous incident report.
	Report string `json:"report,omitzero"`
}

// Told is a constraint that left. Its value goes when a fact behind it is erased.
type Told struct {
	Type        facet.ConstraintType `json:"type"`
	DerivedFrom []string             `json:"derivedFrom,omitzero"`
	Value       document.Raw         `json:"value,omitzero"`
}

// Disclosed is a consented value that left. It goes when a fact of its type is erased.
type Disclosed struct {
	Type  string       `json:"facet"`
	Value document.Raw `json:"value,omitzero"`
}

// An Answer is one to a [Question]. It is emptied when a fact about food is erased.
type Answer struct {
	Food   string `json:"food,omitzero"`
	MayEat *bool  `json:"mayEat,omitzero"`
}

func departureOf(to Outsider, view *constraint.View) Departure {
	d := Departure{Outsider: to}
	for _, c := range view.Constraints {
		d.Constraints = append(d.Constraints, Told{c.Type, c.DerivedFrom, c.Value})
	}
	for _, shown := range view.Disclosures {
		d.Disclosed = append(d.Disclosed, Disclosed{shown.Type, shown.Disclosure.Value})
	}
	return d
}

// Departures lists them, the latest first.
func (h *Home) Departures() ([]Departure, error) {
	departures, err := all[Departure](h.Vault, kindDeparture)
	slices.Reverse(departures)
	slices.SortStableFunc(departures, func(a, b Departure) int { return b.At.Compare(a.At) })
	return departures, err
}

// Report records that an anonymous incident report is about to leave. It holds no fact of the home's.
func (h *Home) Report(ctx context.Context, to Outsider, about string) error {
	return h.change(ctx, func(d *draft) error { return d.depart(Departure{Outsider: to, Report: about}, MostDepartures) })
}

// depart records a departure, unless the outsider has had its budget of different
// ones today. An id is "day/outsider/content", so counting them decodes nothing.
func (d *draft) depart(left Departure, budget int) error {
	content, err := json.Marshal(left)
	if err != nil {
		return err
	}
	sort := "releases"
	if left.Answer != nil {
		sort = "questions"
	}
	account := d.today() + "/" + digest(sort, left.Recipient) + "/"
	id, spent, records := account+digest(string(content)), 0, d.home.Vault.Records(kindDeparture)
	left.At = d.now.UTC().Truncate(time.Second)
	for _, r := range records {
		if r.ID == id {
			d.err = json.Unmarshal(r.Data, &left)
		} else if strings.HasPrefix(r.ID, account) {
			spent++
		}
	}
	switch {
	case spent >= budget:
		return refuse(ErrBudget, "this recipient has had its %d %s for today", budget, sort)
	case len(records) >= MostDepartures && left.Times == 0:
		oldest := slices.MinFunc(records, func(a, b vault.Record) int { return strings.Compare(a.ID, b.ID) })
		if oldest.ID > d.Local(d.now).AddDate(0, 0, -leastDepartureDays).Format(time.DateOnly) {
			return refuse(ErrConflict, "the record of what has left is at its limit of %d entries; nothing more can leave until the oldest is %d days old", MostDepartures, leastDepartureDays)
		}
		d.drop(kindDeparture, oldest.ID)
	}
	left.Times++
	d.put(kindDeparture, id, left)
	return nil
}

func (d *draft) dropOldDepartures(before time.Time) {
	day := before.Format(time.DateOnly)
	for _, r := range d.home.Vault.Records(kindDeparture) {
		if r.ID < day {
			d.drop(kindDeparture, r.ID)
		}
	}
}

// scrubDepartures keeps who was told what sort of thing and when, and takes out
// what came from the erased types.
func (d *draft) scrubDepartures(erased map[string]bool) {
	foodErased := false
	for id := range erased {
		foodErased = foodErased || slices.ContainsFunc(facet.Lookup(id).DerivesTo, func(c facet.ConstraintType) bool { return slices.Contains(aboutFood, c) })
	}
	for _, r := range d.home.Vault.Records(kindDeparture) {
		var left Departure
		switch {
		case json.Unmarshal(r.Data, &left) != nil:
			d.drop(kindDeparture, r.ID)
		case left.scrub(erased, foodErased):
			// Under a new id, since the old one has a hash of what was told.
			d.drop(kindDeparture, r.ID)
			d.put(kindDeparture, r.ID[:strings.LastIndexByte(r.ID, '/')+1]+newID("s"), left)
		}
	}
}

func (left *Departure) scrub(erased map[string]bool, foodErased bool) (changed bool) {
	for i, c := range left.Constraints {
		if kept := slices.DeleteFunc(slices.Clone(c.DerivedFrom), func(id string) bool { return erased[id] }); len(kept) < len(c.DerivedFrom) {
			left.Constraints[i], changed = Told{Type: c.Type, DerivedFrom: kept}, true
		}
	}
	for i, shown := range left.Disclosed {
		if erased[shown.Type] && shown.Value != nil {
			left.Disclosed[i].Value, changed = nil, true
		}
	}
	if foodErased && left.Answer != nil && left.Answer.MayEat != nil {
		left.Answer, changed = new(Answer), true
	}
	return changed
}
