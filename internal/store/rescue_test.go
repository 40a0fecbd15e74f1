package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/audit"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

var noon = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

func openRescue(tb testing.TB, location string) *store.Rescue {
	tb.Helper()
	s, err := store.OpenRescue(tb.Context(), location)
	check(tb, err)
	tb.Cleanup(func() { _ = s.Close() }) // a test may have closed it
	return s
}

// gives returns a check of what a call returns.
func gives(t *testing.T, want string) func(any, error) {
	return func(got any, err error) {
		if t.Helper(); err != nil || fmt.Sprint(got) != want {
			t.Errorf("got %v (%v), want %s", got, err, want)
		}
	}
}

func TestRescueIsTheSameOnBothDatabases(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		s := openRescue(t, location)
		t.Run("records", func(t *testing.T) { recordsComeInOrder(t, s) })
		t.Run("audit", func(t *testing.T) { undoneChangesLeaveNoGap(t, s) })
		t.Run("kitchens", func(t *testing.T) { theLatestDocumentCounts(t, s) })
		t.Run("purge", func(t *testing.T) { oldRowsGo(t, s) })
	})
}

func recordsComeInOrder(t *testing.T, s *store.Rescue) {
	var ids []string
	check(t, s.Write(t.Context(), func(ctx context.Context) error {
		for i := range 300 { // more than a page
			ids = append(ids, fmt.Sprint("of-", i))
			check(t, s.PutRecord(ctx, &rescue.Record{
				Kind: "Offer", ID: ids[i], Offer: ids[i], Day: fmt.Sprint("2026-10-0", 1+i/100), State: humanitarian.Offered, ClosesAt: noon, ChangedAt: noon, Body: []byte("{}"),
			}))
		}
		return nil
	}))
	backwards := slices.Clone(ids)
	slices.Reverse(backwards)
	for _, c := range []struct {
		q    rescue.Query
		want []string
	}{
		{rescue.Query{}, ids},
		{rescue.Query{Order: rescue.NewestFirst, Skip: 3, Limit: 290}, backwards[3:293]},
		{rescue.Query{Order: rescue.SoonestFirst, States: []humanitarian.State{humanitarian.Offered}, After: "of-9"}, ids[10:]},
		{rescue.Query{From: "2026-10-02", To: "2026-10-02"}, ids[100:200]},
		{rescue.Query{Org: "\x00\xff"}, nil},
	} {
		c.q.Kind = "Offer"
		read := func(ctx context.Context) error {
			var got []string
			for r, err := range s.Records(ctx, c.q) {
				if check(t, err); got == nil {
					check(t, s.Ping(ctx)) // callers look things up as they go
				}
				got = append(got, r.ID)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%+v gives %v", c.q, got)
			}
			return nil
		}
		check(t, errors.Join(read(t.Context()), s.Read(t.Context(), read)))
	}
}

func undoneChangesLeaveNoGap(t *testing.T, s *store.Rescue) {
	refusal := errors.New("no")
	check(t, s.Write(t.Context(), func(ctx context.Context) error {
		err := s.Write(ctx, func(ctx context.Context) error {
			return errors.Join(s.AddAudit(ctx, noon, "undone"), s.AddPack(ctx, "a", []byte("1")), s.AddPack(ctx, "a", []byte("1")), refusal)
		})
		if !errors.Is(err, refusal) {
			t.Errorf("got %v", err)
		}
		return errors.Join(s.AddAudit(ctx, noon, "kept"), s.AddPack(ctx, "z", []byte{1}), s.AddPack(ctx, "a", []byte{2}))
	}))
	gives(t, fmt.Sprint([]rescue.AuditEntry{{N: 1, At: noon, Hash: "kept"}}))(s.Audit(t.Context(), 0, 9))
	gives(t, "[[1] [2]]")(s.Packs(t.Context()))
	for _, checkpoint := range []byte{1, 2} {
		check(t, s.PutSeal(t.Context(), &audit.Seal{Log: "log", Last: 1, Hash: "hash", Event: []byte{0}, Checkpoint: []byte{checkpoint}}))
	}
	gives(t, "[{log 0 1 hash [0] [2]}]")(s.Seals(t.Context(), "log"))
}

func theLatestDocumentCounts(t *testing.T, s *store.Rescue) {
	ctx := t.Context()
	for _, doc := range [][3]string{{"recipe", "b", "1"}, {"recipe", "b", "2"}, {"recipe", "b", "1"}, {"", "", "1"}, {"recipe", "Z", "3"}} {
		check(t, s.AddKitchenDocument(ctx, doc[0], doc[1], doc[2], []byte{doc[2][0] - '0'}))
	}
	gives(t, "[[3] [1]]")(s.KitchenDocuments(ctx, "recipe"))
	for _, name := range []string{"first", "second"} {
		run, lease := &fleet.ProductionRun{ID: "run", Kitchen: name}, &fleet.StationLease{ID: "lease", Kitchen: name, Run: "run"}
		run.ServeWindow.From = "2026-10-04T12:00:00Z"
		check(t, errors.Join(s.PutKitchen(ctx, &fleet.Kitchen{ID: "kitchen"}), s.PutRun(ctx, run, noon), s.PutLease(ctx, lease)))
	}
	runs, err := s.Runs(ctx, "second", noon, noon, 9)
	gives(t, "1")(len(runs), err)
	leases, err := s.RunLeases(ctx, "run")
	gives(t, "1")(len(leases), err)
}

func oldRowsGo(t *testing.T, s *store.Rescue) {
	ctx := t.Context()
	for _, org := range []rescue.Organization{{ID: "active"}, {ID: "disabled", Disabled: true}} {
		check(t, errors.Join(s.PutOrganization(ctx, &org), s.PutNumber(ctx, &gateway.Number{ID: org.ID, Phone: org.ID, Org: org.ID, UsedAt: noon})))
	}
	for _, offer := range []string{"of-1", "of-2", "of-1"} {
		check(t, s.AddEvent(ctx, &rescue.Event{Type: rescue.OfferRecalled, Offer: offer, Record: "recall", Orgs: []string{"active"}}))
	}
	gives(t, "[of-1 of-2]")(s.Alerts(ctx, "recall", "active", 9))
	gives(t, "[]")(s.Alerts(ctx, "recall", "disabled", 9))

	check(t, s.Purge(ctx, noon.Add(time.Second), noon))
	gives(t, "[]")(s.Alerts(ctx, "recall", "active", 9))
	gives(t, "[]")(s.RunLeases(ctx, "run"))
	gives(t, "<nil>")(s.Record(ctx, "Offer", "of-1"))
	gives(t, "<nil>")(s.Number(ctx, "disabled"))
	numbers, err := s.Numbers(ctx)
	gives(t, "1")(len(numbers), err)
}
