package production

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/personal"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// longestRunID leaves room for the ids of a run's leases and its Distribution.
const longestRunID = 80

// refusalOf words a problem in a document for whoever did not send a file.
func refusalOf(err error) error {
	p, ok := errors.AsType[*document.Problem](err)
	if !ok {
		return invalid("%v", err)
	}
	refusal := invalid("%s", strings.TrimPrefix(p.Pointer+": "+p.Message, ": "))
	if p.Suggestion != "" {
		refusal.Detail += " (" + p.Suggestion + ")"
	}
	refusal.Pointer, refusal.Problems = p.Pointer, []document.Problem{*p}
	return refusal
}

// Add stores a kitchen, a lease, a planned run, a recipe or a device's manifest,
// and returns which it was and its id.
func (b *Book) Add(d *rescue.Desk, doc *document.Document) (kind conformance.Kind, id string, err error) {
	report := conformance.Validate(doc)
	if err := report.Err(); err != nil {
		return report.Kind, "", refusalOf(err)
	}
	var (
		k     fleet.Kitchen
		lease fleet.StationLease
		run   fleet.ProductionRun
	)
	err = d.Together(func() (err error) {
		switch report.Kind {
		case conformance.KindKitchen:
			if err = doc.Decode(&k); err == nil {
				id, err = k.ID, b.PutKitchen(d, &k)
			}
		case conformance.KindLease:
			if err = doc.Decode(&lease); err == nil {
				id, err = lease.ID, b.AddLease(d, &lease)
			}
		case conformance.KindRun:
			if err = doc.Decode(&run); err == nil {
				id, err = run.ID, b.addRun(d, &run, nil)
			}
		case conformance.KindRecipe, conformance.KindCapabilities:
			id, err = b.addShared(d, report.Kind, doc)
		default:
			err = invalid("this is a document of the kind %s; give a kitchen, a lease, a run, a recipe or a device's manifest", report.Kind)
		}
		return err
	})
	return report.Kind, id, err
}

// addShared stores what every kitchen of the program can plan with.
func (b *Book) addShared(d *rescue.Desk, kind conformance.Kind, doc *document.Document) (id string, err error) {
	if err := d.MustCoordinate("add a recipe or a device"); err != nil {
		return "", err
	}
	if kind == conformance.KindRecipe {
		dish, err := NewDish(doc)
		if err != nil {
			return "", refusalOf(err)
		}
		id = dish.ID
	} else {
		c, err := device.DecodeCapabilities(doc)
		if err != nil {
			return "", refusalOf(err)
		}
		id = c.Actor.ID
	}
	return id, b.store.AddKitchenDocument(d.Context(), string(kind), id, doc.Hash(), doc.Bytes())
}

// PutKitchen adds or replaces a kitchen.
func (b *Book) PutKitchen(d *rescue.Desk, k *fleet.Kitchen) error {
	if _, err := vet(k); err != nil {
		return err
	}
	if !d.Actor.ActsFor(k.Organization) {
		return rescue.Errorf(rescue.Forbidden, "only %s may describe its kitchen", k.Organization)
	}
	if _, err := b.Kitchen(&d.View, d.Actor, k.ID); err != nil && !rescue.Is(err, rescue.NotFound) {
		return err
	}
	if len(k.Stations) > MostStations {
		return invalid("a kitchen has at most %d stations", MostStations).At("stations")
	}
	if _, err := d.LoadPacks(k.RulePacks); err != nil {
		return invalid("rulePacks: %v", err).At("rulePacks")
	}
	if err := screen(k.Extensions, k.Name); err != nil {
		return err
	}
	leases, err := b.store.Leases(d.Context(), k.ID, d.Now, forever)
	if err != nil {
		return err
	}
	for _, l := range leases {
		if k.Station(l.Station) == nil {
			return rescue.Errorf(rescue.InUse, "station %s is leased until %s; keep it, or release %s first", l.Station, l.To, l.ID).At("stations")
		}
	}
	return b.store.PutKitchen(d.Context(), k)
}

// screen looks for personal data in free text and in extensions.
func screen(extensions document.Extensions, texts ...string) error {
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		texts = append(texts, string(extensions[name]))
	}
	for _, text := range texts {
		if what := personal.FindPerson(text); what != "" {
			return rescue.Errorf(rescue.PersonalData, "a name, note or x- member seems to hold %s, and a kitchen's records have roles and counts only; take it out", what)
		}
	}
	return nil
}

// wordsIn returns "" for an id, which may well hold a date or a long number.
func wordsIn(program string) string {
	if strings.ContainsAny(program, " @") {
		return program
	}
	return ""
}

// Fill adds to a request what the program knows: its packs and devices, and what
// the kitchen is already bound to.
func (b *Book) Fill(v *rescue.View, r *Request) (err error) {
	if r.Packs, err = v.OwnPacks(); err != nil {
		return err
	}
	manifests, err := b.documents(v, conformance.KindCapabilities, cookbook.Devices())
	if err != nil {
		return err
	}
	if err := r.AddDevices(manifests...); err != nil {
		return err
	}
	r.Audiences = fedBy(v, r.Kitchen, r.Audiences)
	day := horizon * time.Minute
	leases, err := b.store.Leases(v.Context(), r.Kitchen.ID, r.By.Add(-day), r.By.Add(day))
	if err != nil {
		return err
	}
	r.Leases = append(r.Leases, leases...)
	others, err := b.store.Runs(v.Context(), r.Kitchen.ID, r.By.Add(-day), r.By.Add(day), MostBatches)
	for i := range others {
		if !others[i].State.Final() {
			r.Others = append(r.Others, &others[i])
		}
	}
	return err
}

// fedBy adds the groups that a kitchen's organization always feeds to those named
// for one run: asking for more care must not take any away.
func fedBy(v *rescue.View, k *fleet.Kitchen, named []humanitarian.Audience) []humanitarian.Audience {
	if org, err := v.Organization(k.Organization); err == nil {
		return slices.Concat(named, org.Audiences)
	}
	return named
}

// AddDevices makes manifests known by their actors' ids. The first of an id counts.
func (r *Request) AddDevices(manifests ...*document.Document) error {
	if r.Devices == nil {
		r.Devices = map[string]*device.Capabilities{}
	}
	for _, doc := range manifests {
		c, err := device.DecodeCapabilities(doc)
		if err != nil {
			return err
		}
		r.Devices[c.Actor.ID] = cmp.Or(r.Devices[c.Actor.ID], c)
	}
	return nil
}

// Book plans a run in a stored kitchen and, if it fits, stores it with its
// leases. Being one transaction, no other run can take a station in between.
func (b *Book) Book(d *rescue.Desk, r Request) (plan *Plan, err error) {
	if r.Kitchen, err = b.Kitchen(&d.View, d.Actor, r.Kitchen.ID); err != nil {
		return nil, err
	}
	if !r.By.After(d.Now) {
		return nil, invalid("%s has passed, so no run can be booked for it", stamp(r.By)).At("by")
	}
	if r.From.Before(d.Now) {
		r.From = d.Now
	}
	if r.ID == "" {
		if r.ID, err = b.freeID(d, &r); err != nil {
			return nil, err
		}
	}
	if err := b.Fill(&d.View, &r); err != nil {
		return nil, err
	}
	if plan, err = New(r); err != nil || plan.Run == nil {
		return plan, err
	}
	return plan, d.Together(func() error {
		for _, dish := range r.Dishes {
			// Kept under no id, so that planning with a file does not offer it to others.
			if err := b.store.AddKitchenDocument(d.Context(), "", "", dish.Doc.Hash(), dish.Doc.Bytes()); err != nil {
				return err
			}
		}
		return b.addRun(d, plan.Run, plan.Leases)
	})
}

// freeID takes a second run for the same kitchen and minute for a slip, such as
// a form that was sent twice.
func (b *Book) freeID(d *rescue.Desk, r *Request) (string, error) {
	for id, n := defaultID(r.By), 2; ; id, n = fmt.Sprintf("%s-%d", defaultID(r.By), n), n+1 {
		switch run, err := b.store.Run(d.Context(), id); {
		case run == nil:
			return id, err
		case run.Kitchen == r.Kitchen.ID && run.State != fleet.Aborted:
			return "", rescue.Errorf(rescue.IDTaken, "this kitchen already has %s for that time; abort it, or give the new run an id of its own", id).At("id")
		}
	}
}

// addRun stores a run with its leases or, given none, with those that its
// assignments come to.
func (b *Book) addRun(d *rescue.Desk, run *fleet.ProductionRun, leases []fleet.StationLease) error {
	k, err := b.Kitchen(&d.View, d.Actor, run.Kitchen)
	if err != nil {
		return err
	}
	switch was, err := b.store.Run(d.Context(), run.ID); {
	case err != nil:
		return err
	case was != nil:
		return rescue.Errorf(rescue.IDTaken, "there is already a run %s; choose another id", run.ID).At("id")
	case len(run.ID) > longestRunID:
		return invalid("a run's id can have up to %d characters here", longestRunID).At("id")
	case run.State != fleet.Planned || len(run.CCPs)+len(run.Executions) > 0 || run.Outcome != nil || run.Extensions[memberDispatches] != nil:
		return invalid("only a planned run, with no records yet, can be added; 'cookwala production check' judges any other").At("state")
	}
	if err := screen(run.Extensions, run.Note, wordsIn(run.Program)); err != nil {
		return err
	}
	setAudiences(run, fedBy(&d.View, k, audiencesOf(run)))
	dishes, err := b.dishesOf(&d.View, run)
	if err != nil {
		return err
	}
	rules, err := d.LoadPacks(k.RulePacks)
	if err != nil {
		return err
	}
	if faults := Faults(run, k, dishes, rules); faults != nil {
		return faults[0]
	}
	for _, dish := range dishes { // a later release may bundle another revision
		if err := b.store.AddKitchenDocument(d.Context(), "", "", dish.Doc.Hash(), dish.Doc.Bytes()); err != nil {
			return err
		}
	}
	if err := b.putRun(d, run); err != nil {
		return err
	}
	if leases == nil {
		leases = leasesFor(run)
	}
	for i := range leases {
		if err := b.lease(d, k, &leases[i]); err != nil {
			return err
		}
	}
	return nil
}
