package household

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/household/vault/vaulttest"
)

func emptyHome(t *testing.T, now *time.Time) *Home {
	t.Helper()
	h, err := Open(t.Context(), Config{Vault: vaulttest.New(t), Now: func() time.Time { return *now }})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func (h *Home) fill(t *testing.T, kind, prefix string, n int, data string) {
	t.Helper()
	records := make([]vault.Record, n)
	for i := range records {
		records[i] = vault.Record{Kind: kind, ID: fmt.Sprint(prefix, i), Data: []byte(data)}
	}
	if err := h.Vault.Apply(t.Context(), records...); err != nil {
		t.Fatal(err)
	}
}

func TestAFullRecordMakesRoomOnceItsOldestIsAMonthOld(t *testing.T) {
	now := time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)
	h, to := emptyHome(t, &now), Outsider{Role: facet.Grocer, Purpose: "shopping"}
	h.fill(t, kindDeparture, "2026-10-03/a/", MostDepartures, "{}")
	if _, err := h.Release(t.Context(), to); !errors.Is(err, ErrConflict) {
		t.Errorf("yesterday's entries were pushed out: %v", err)
	}
	now = now.AddDate(0, 0, 30)
	if _, err := h.Release(t.Context(), to); err != nil || len(h.Vault.Records(kindDeparture)) != MostDepartures {
		t.Errorf("got %v and %d entries", err, len(h.Vault.Records(kindDeparture)))
	}
}

func TestABusyDevicePushesOutOnlyItsOwnKeys(t *testing.T) {
	now := time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)
	h, done := emptyHome(t, &now), map[string]int{}
	call := func(caller, key string) {
		if _, err := h.Once(context.Background(), caller, key, nil, func() ([]byte, error) { done[caller]++; return nil, nil }); err != nil {
			t.Fatal(err)
		}
	}
	call("owner", "erase-all")
	h.fill(t, kindReceipt, digest("robot")+"/", mostReceipts, `{"at":"2026-10-04T12:00:00Z"}`)
	call("robot", "battery")
	call("owner", "erase-all")
	if kept := len(h.Vault.Records(kindReceipt)); done["owner"] != 1 || kept != mostReceipts+1 {
		t.Errorf("the owner's call was made %d times, and %d receipts are kept", done["owner"], kept)
	}
}
