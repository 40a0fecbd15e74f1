package store_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

func TestAProvidersRecordsAreCountedAndExpire(t *testing.T) {
	storetest.EachNode(t, func(t *testing.T, s *store.Node) {
		now, ctx := time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC), t.Context()
		for _, r := range []provider.Record{
			{Kind: "booking", ID: "a", Group: "noon"},
			{Kind: "booking", ID: "b", Group: "noon"},
			{Kind: "booking", ID: "b", Expires: now},
			{Kind: "booking", ID: "c", Group: "noon", Expires: now.Add(time.Second)},
			{Kind: "account", ID: "a", Group: "noon"},
		} {
			r.Data = []byte("{}")
			if err := s.SaveProviderRecord(ctx, r); err != nil {
				t.Fatal(err)
			}
		}
		all, errAll := s.CountProviderRecords(ctx, "booking", "")
		some, errSome := s.CountProviderRecords(ctx, "booking", "noon")
		errSweep := s.SweepProviderRecords(ctx, now)
		gone, errGone := s.ProviderRecord(ctx, "booking", "b")
		left, err := s.ProviderRecords(ctx, "booking")
		if err = cmp.Or(errAll, errSome, errSweep, errGone, err); err != nil || all != 3 || some != 2 || gone != nil || len(left) != 2 || !left[0].Expires.IsZero() {
			t.Errorf("counted %d and %d, and kept %v and %v: %v", all, some, gone, left, err)
		}
	})
}
