package production

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
)

// Leases returns those of a kitchen that have not ended.
func (b *Book) Leases(v *rescue.View, k *fleet.Kitchen) ([]fleet.StationLease, error) {
	return b.store.Leases(v.Context(), k.ID, v.Now, forever)
}

// AddLease gives a station to one holder. A lease for a run ends with that run.
func (b *Book) AddLease(d *rescue.Desk, l *fleet.StationLease) error {
	k, err := b.Kitchen(&d.View, d.Actor, l.Kitchen)
	if err != nil {
		return err
	}
	if l.Run != "" {
		run, err := b.store.Run(d.Context(), l.Run)
		if err != nil {
			return err
		} else if run == nil || run.Kitchen != k.ID || run.State.Final() {
			return invalid("kitchen %s has no run %.100q to come", k.ID, l.Run).At("run")
		}
	}
	return b.lease(d, k, l)
}

// lease refuses any overlap, even with the same holder: a role is many people.
func (b *Book) lease(d *rescue.Desk, k *fleet.Kitchen, l *fleet.StationLease) error {
	if _, err := vet(l); err != nil {
		return err
	}
	station := k.Station(l.Station)
	switch isRole := slices.Contains(fleet.Cook.Values(), fleet.Role(l.Holder)); {
	case station == nil:
		return invalid("kitchen %s has no station %s", k.ID, l.Station).At("station")
	case !isRole && !strings.Contains(l.Holder, ":") && !slices.Contains(station.Devices, l.Holder):
		return invalid("a holder is a device's id or one of the roles %v, and never a person's name", fleet.Cook.Values()).At("holder")
	}
	if err := screen(l.Extensions, l.Holder); err != nil {
		return err
	}
	if was, err := b.store.Lease(d.Context(), l.ID); err != nil {
		return err
	} else if was != nil {
		return rescue.Errorf(rescue.IDTaken, "there is already a lease %s; choose another id", l.ID).At("id")
	}
	from, to := l.Span()
	others, err := b.store.Leases(d.Context(), k.ID, from, to)
	if err != nil {
		return err
	}
	for _, other := range others {
		if start, end := other.Span(); other.Station == l.Station && to.After(from) {
			return rescue.Errorf(rescue.InUse, "station %s is leased to %s from %s to %s (%s); choose another time or station",
				l.Station, other.Holder, stamp(start), stamp(end), other.ID).At("from")
		}
	}
	return b.store.PutLease(d.Context(), l)
}

// Release ends a lease now. One that has ended stays as it is.
func (b *Book) Release(d *rescue.Desk, id string) (*fleet.StationLease, error) {
	l, err := b.store.Lease(d.Context(), id)
	if err != nil {
		return nil, err
	} else if l == nil {
		return nil, rescue.Errorf(rescue.NotFound, "there is no lease %.100q", id)
	}
	if _, err := b.Kitchen(&d.View, d.Actor, l.Kitchen); err != nil {
		return nil, err
	}
	return l, b.release(d, l)
}

func (b *Book) release(d *rescue.Desk, l *fleet.StationLease) error {
	if from, to := l.Span(); !to.After(d.Now) || !to.After(from) {
		return nil
	}
	l.ReleasedAt = d.Stamp(d.Now)
	return b.store.PutLease(d.Context(), l)
}

// leasesFor covers the assignments that have times. Those of one holder that
// follow each other at a station make one lease.
func leasesFor(run *fleet.ProductionRun) (leases []fleet.StationLease) {
	start := func(a fleet.Assignment) time.Time { t, _ := a.Start.Value(); return t }
	for _, a := range slices.SortedStableFunc(slices.Values(run.Assignments), func(a, b fleet.Assignment) int {
		return cmp.Or(cmp.Compare(a.Station, b.Station), start(a).Compare(start(b)))
	}) {
		if a.Start == "" || a.End == "" {
			continue
		}
		holder := cmp.Or(a.Device, string(a.Role), string(fleet.Cook))
		if n := len(leases); n > 0 && leases[n-1].Station == a.Station && leases[n-1].Holder == holder && leases[n-1].To == a.Start {
			leases[n-1].To = a.End
			continue
		}
		leases = append(leases, fleet.StationLease{Kind: fleet.KindLease, ID: leaseID(run.ID, len(leases)), Kitchen: run.Kitchen, Run: run.ID,
			Station: a.Station, Holder: holder, From: a.Start, To: a.End})
	}
	return leases
}
