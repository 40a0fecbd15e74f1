package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/trust"
)

type object = map[string]any

func (s *Stage) as(person string) (*client.Client, error) {
	return client.New(s.hub.url, client.WithToken(s.people[person].Secret), client.WithRetryFor(0))
}

// call is one of a person's to the household's routes. reply may be nil.
func (s *Stage) call(ctx context.Context, person, method, path string, body, reply any) error {
	c, err := s.as(person)
	if err != nil {
		return err
	}
	doc, err := c.Household(ctx, method, path, mission.RawOf(body))
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	} else if reply == nil {
		return nil
	}
	return json.Unmarshal(doc.Bytes(), reply)
}

// moveIn starts the hub of two parents, a child with an allergy, and a robot with a worn battery.
func (s *Stage) moveIn(ctx context.Context) error {
	s.people = map[string]token{}
	if err := cmp.Or(s.makeToken(ctx, first, "owner"), s.makeToken(ctx, second, "adult_member")); err != nil {
		return err
	} else if err := s.StartHub(ctx); err != nil {
		return err
	}
	fact := func(id, kind, subject string, source facet.SourceKind, value any) facet.Facet {
		return facet.Facet{ID: id, Type: kind, Subject: subject, Value: mission.RawOf(value), Privacy: facet.Lookup(kind).Privacy, Source: facet.Source{Kind: source}, ObservedAt: document.TimestampOf(s.now)}
	}
	errs := []error{
		s.call(ctx, first, http.MethodPut, "/facets", []facet.Facet{
			fact("allergy", "cw.facet.household.health.allergies", "person:child", facet.Declared, facet.Allergies{Allergens: []string{"peanuts"}}),
			fact("battery", "cw.facet.self.battery", "robot:kitchen", facet.Reported, facet.Battery{Pct: cmp.Or(s.Charge, 95), HealthPct: new(82.0), ReservePct: 15}),
		}, nil),
		s.call(ctx, first, http.MethodPut, "/market/address", market.Address{Street: "1 Example Street", Country: "EG", PostalCode: "11511"}, nil),
	}
	for _, name := range slices.Sorted(maps.Keys(larder)) {
		qty, err := pantry.ParseAmount(larder[name])
		errs = append(errs, err, s.call(ctx, first, http.MethodPost, "/inventory/items", pantry.Change{Name: &name, Qty: &qty}, nil))
	}
	return cmp.Or(errs...)
}

// engage reads a provider's terms, and accepts them.
func (s *Stage) engage(ctx context.Context, p *process) error {
	key, err := trust.ParseDIDKey(p.id)
	if err != nil {
		return err
	}
	var met holder.Provider
	contact := object{"name": p.name, "url": p.url, "keys": trust.Keyring{key}}
	if err := s.call(ctx, first, http.MethodPost, "/missions/providers", contact, &met); err != nil {
		return err
	}
	contact["terms"] = met.TermsHash
	return s.call(ctx, first, http.MethodPost, "/missions/providers", contact, nil)
}

type status struct {
	Mission *mission.Mission `json:"mission"`
	Waiting *holder.Waiting  `json:"waiting"`
	Run     string           `json:"run"`
}

// Begin asks for the meal.
func (s *Stage) Begin(ctx context.Context) error {
	w, gaps := wish.Read(Wish, s.now)
	if gaps != nil {
		return fmt.Errorf("the wish is not understood: %s", gaps[0].Question["en"])
	}
	request := holder.Request{Wish: w, Topology: s.Topology}
	if s.Silent != nil { // so as not to wait the usual 20 s twice
		request.TimeoutS = 3
	}
	var begun status
	if err := s.call(ctx, first, http.MethodPost, "/missions", request, &begun); err != nil {
		return err
	}
	s.mission = begun.Mission.ID
	return nil
}

// ErrStuck is the error of a hub that cannot take its turn.
var ErrStuck = errors.New("the hub has a fault")

// Play lets the evening pass until the Mission's log is closed. Whoever is asked
// a question takes its first option, unless they are away.
func (s *Stage) Play(ctx context.Context) (*mission.Mission, error) {
	path := "/missions/" + s.mission
	for {
		var now status
		if err := s.call(ctx, first, http.MethodPost, path+"/advance", object{}, &now); err != nil {
			return nil, err
		}
		m, err := now.Mission, error(nil)
		switch q := m.OpenQuestion(); {
		case m.Closure != nil:
			return m, nil
		case now.Waiting == nil: // it has begun another turn
		case now.Waiting.For == "fault":
			return m, cmp.Or(s.attend(ctx, now.Run), ErrStuck)
		case now.Waiting.For == "cooking", now.Waiting.For == "run_answer":
			err = s.attend(ctx, now.Run)
		case q != nil && s.named(q.To) != s.Away:
			err = s.call(ctx, s.named(q.To), http.MethodPost, path+"/answer", object{"question": q.ID, "choice": q.Options[0].ID}, nil)
		case now.Waiting.Until.Sub(s.now) > 48*time.Hour:
			err = fmt.Errorf("the Mission waits until %s", now.Waiting.Until)
		default:
			err = s.setClock(now.Waiting.Until)
		}
		if p, refused := errors.AsType[*client.Problem](err); refused && p.Status == http.StatusServiceUnavailable {
			return m, ErrStuck
		} else if err != nil {
			return nil, err
		}
	}
}

func (s *Stage) named(actor string) string {
	for name, t := range s.people {
		if mission.Person(t.ID) == actor {
			return name
		}
	}
	return first
}

// attend does a person's steps until any run is over.
func (s *Stage) attend(ctx context.Context, run string) error {
	c, err := s.as(second)
	if err != nil {
		return err
	}
	for now, err := range c.Watch(ctx, run) {
		if err == nil && now.State == execution.NeedsHuman {
			_, err = c.Resume(ctx, run, now.Seq, true)
		}
		if p, refused := errors.AsType[*client.Problem](err); refused && p.Status == http.StatusNotFound {
			return nil
		} else if err != nil && (!refused || p.Status != http.StatusPreconditionFailed) {
			return err
		}
	}
	return nil
}

// Log returns the Mission's, for a third party to verify.
func (s *Stage) Log(ctx context.Context) (*ledger.Bundle, error) {
	b := new(ledger.Bundle)
	return b, s.call(ctx, first, http.MethodGet, "/missions/"+s.mission+"/log", nil, b)
}

// People returns the adults' names, by their actors.
func (s *Stage) People() map[string]string {
	names := map[string]string{}
	for name, t := range s.people {
		names[mission.Person(t.ID)] = name
	}
	return names
}
