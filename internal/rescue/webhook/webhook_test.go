package webhook_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/webhook"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

const shop, bank = "org:test.shop", "org:test.bank"

// A rig is a program whose clock starts at the real time, which the receivers check.
type rig struct {
	*testing.T
	*webhook.Outbox
	path string
	db   *store.Rescue
	now  time.Time
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, path: storetest.Location(t, filepath.Join(t.TempDir(), "rescue.db")), now: time.Now()}
	r.open()
	r.put(rescue.Organization{ID: shop})
	r.put(rescue.Organization{ID: bank})
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) open() {
	db, err := store.OpenRescue(r.Context(), r.path)
	r.must(err)
	r.Cleanup(func() { db.Close() })
	r.db, r.Outbox = db, &webhook.Outbox{Program: rescue.New(db, func() time.Time { return r.now }), Store: db, Log: slog.New(slog.DiscardHandler)}
}

func (r *rig) change(change func(*rescue.Desk) error) {
	r.Helper()
	r.must(r.Program.Change(r.Context(), rescue.Operator, change))
}

func (r *rig) put(o rescue.Organization) {
	r.change(func(d *rescue.Desk) error { _, err := d.PutOrganization(o); return err })
}

// offer lists one that is open for a year.
func (r *rig) offer(id string) {
	r.change(func(d *rescue.Desk) error {
		v, err := rescue.Vet(&humanitarian.Offer{
			Profile: humanitarian.Profile, Kind: humanitarian.KindOffer, ID: id, Donor: shop, State: humanitarian.Offered, Site: humanitarian.Site{Country: "EG"},
			Items: []humanitarian.Item{{LineID: "1", Name: "Rice", Kg: 5, Storage: humanitarian.Ambient}}, Window: humanitarian.Window{From: d.Stamp(d.Now), To: d.Stamp(d.Now.AddDate(1, 0, 0))},
		})
		if err == nil {
			_, err = d.AddOffer(v)
		}
		return err
	})
}

// round does what Run does each second, and waits for it.
func (r *rig) round() {
	r.Helper()
	r.must(r.Fill(r.Context()))
	hooks, err := r.Store.Webhooks(r.Context())
	r.must(err)
	for _, h := range hooks {
		r.must(r.Send(r.Context(), &h))
	}
}

func (r *rig) wantStanding(delivered, waiting, dropped int, failure string) {
	r.Helper()
	list, err := r.List(r.Context())
	r.must(err)
	if h := list[0]; h.Delivered != delivered || h.Waiting != waiting || h.Dropped != dropped || !strings.Contains(h.Failure, failure) || (failure == "") != (h.Failure == "") {
		r.Errorf("it stands at %+v, want %d delivered, %d waiting, %d dropped and %q", h, delivered, waiting, dropped, failure)
	}
}

// A receiver checks each signature with the Standard Webhooks library.
type receiver struct {
	webhook.Hook
	mu  sync.Mutex
	got []webhook.Message
}

// receive adds a hook, whose server leaves the reply to answer if that is not nil.
func (r *rig) receive(h webhook.Hook, answer func(http.ResponseWriter, *http.Request, webhook.Message)) *receiver {
	to := &receiver{Hook: h}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var m webhook.Message
		body, _ := io.ReadAll(req.Body)
		verifier, err := standard.NewWebhook(to.Secret)
		if err == nil {
			err = verifier.VerifyIgnoringTimestamp(body, req.Header)
		}
		if err != nil || json.Unmarshal(body, &m) != nil || req.Header.Get("Webhook-Id") != m.ID || req.Header.Get("Webhook-Timestamp") != fmt.Sprint(r.now.Unix()) {
			r.Errorf("%s came with %v: %v", body, req.Header, err)
		}
		to.mu.Lock()
		to.got = append(to.got, m)
		to.mu.Unlock()
		if answer != nil {
			answer(w, req, m)
		}
	}))
	r.Cleanup(server.Close)
	to.URL = server.URL + "/hook?key=hidden"
	r.must(r.Add(r.Context(), &to.Hook))
	return to
}

func (to *receiver) String() string {
	var lines []string
	for _, m := range to.got {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(m.Data.Offer, " ", m.Data.Sequence, " ", m.Type, " ", m.Data.Note)))
	}
	return strings.Join(lines, ", ")
}

func TestEachReceiverHearsWhatItMay(t *testing.T) {
	r := newRig(t)
	r.offer("of-before")
	r.put(rescue.Organization{ID: "org:test.gone", Disabled: true})
	all := r.receive(webhook.Hook{}, nil)
	const told = "of-1 1 offer.created, of-1 2 offer.withdrawn glass, of-1 3 offer.recalled glass"
	want := map[*receiver]string{
		all:                                     told,
		r.receive(webhook.Hook{Org: shop}, nil): told,
		r.receive(webhook.Hook{Org: bank}, nil): "of-1 1 offer.created, of-1 2 offer.withdrawn",
		r.receive(webhook.Hook{Org: "org:test.gone"}, nil):                   "",
		r.receive(webhook.Hook{Events: []string{rescue.OfferRecalled}}, nil): "of-1 3 offer.recalled glass",
	}
	r.now = r.now.AddDate(0, 0, 1)
	r.offer("of-1")
	r.change(func(d *rescue.Desk) error {
		_, _, err := d.Recall(rescue.Suspect{Product: "rice", From: d.Today()}, "glass")
		return err
	})
	r.round()
	r.round()
	for to, want := range want {
		if to.String() != want {
			t.Errorf("the hook of %q got %s, want %s", to.Org, to, want)
		}
		if to.Org == bank && (to.got[1].Data.Orgs != nil || to.got[1].Data.Record != "" || to.got[1].ID != all.got[1].ID || to.got[1].ID == to.got[0].ID) {
			t.Errorf("a bystander got %+v", to.got)
		}
	}
	r.wantStanding(3, 0, 0, "")
}

func TestAMessageIsTriedAgainAfterARestart(t *testing.T) {
	r := newRig(t)
	var up atomic.Bool
	to := r.receive(webhook.Hook{}, func(w http.ResponseWriter, _ *http.Request, _ webhook.Message) {
		if !up.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	r.offer("of-1")
	r.round()
	r.round() // too soon
	r.wantStanding(0, 1, 0, "503")
	r.offer("of-2") // and this has not reached the outbox

	r.must(r.db.Close())
	r.open()
	up.Store(true)
	r.now = r.now.Add(5 * time.Second)
	r.round()
	if r.wantStanding(2, 0, 0, ""); to.String() != "of-1 1 offer.created, of-1 1 offer.created, of-2 1 offer.created" || to.got[0].ID != to.got[1].ID {
		t.Errorf("it got %+v", to.got)
	}
}

func TestARefusedMessageBacksOffAndLetsOthersBy(t *testing.T) {
	r := newRig(t)
	var hours []int
	began := r.now
	r.receive(webhook.Hook{}, func(w http.ResponseWriter, _ *http.Request, m webhook.Message) {
		if m.Data.Offer == "of-1" {
			hours = append(hours, int(r.now.Sub(began).Hours()))
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	r.offer("of-1")
	r.offer("of-2")
	r.round()
	r.round()
	r.wantStanding(1, 1, 0, "")
	for range 100 {
		r.now = r.now.Add(time.Hour)
		r.round()
	}
	if r.wantStanding(1, 0, 1, "400"); !slices.Equal(hours, []int{0, 1, 2, 3, 4, 5, 7, 12, 28, 52, 76}) {
		t.Errorf("it was tried after these hours: %v", hours)
	}
}

func TestWhatWaitsForADisabledOrganizationIsDropped(t *testing.T) {
	r := newRig(t)
	to := r.receive(webhook.Hook{Org: bank}, func(w http.ResponseWriter, _ *http.Request, _ webhook.Message) {
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	r.offer("of-1")
	r.offer("of-2")
	r.round()
	r.wantStanding(0, 2, 0, "503")
	r.put(rescue.Organization{ID: bank, Disabled: true})
	r.now = r.now.Add(time.Minute)
	r.round()
	if r.wantStanding(0, 0, 2, "disabled"); len(to.got) != 1 {
		t.Errorf("it got %s", to)
	}
}

func TestARedirectIsAFailure(t *testing.T) {
	r := newRig(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	r.receive(webhook.Hook{}, func(w http.ResponseWriter, req *http.Request, _ webhook.Message) {
		http.Redirect(w, req, elsewhere.URL, http.StatusTemporaryRedirect)
	})
	r.offer("of-1")
	r.round()
	r.wantStanding(0, 1, 0, "redirects are not followed")
}

func TestAFailureDoesNotShowTheURLAndRetentionEmptiesTheOutbox(t *testing.T) {
	r := newRig(t)
	called := make(chan struct{}, 1)
	r.receive(webhook.Hook{}, func(http.ResponseWriter, *http.Request, webhook.Message) {
		called <- struct{}{}
		panic(http.ErrAbortHandler)
	})
	r.offer("of-1")
	r.round()
	<-called
	if list, _ := r.List(t.Context()); list[0].Failure == "" || strings.Contains(list[0].Failure, "hidden") {
		t.Errorf("the failure is %q", list[0].Failure)
	}
	r.now = r.now.AddDate(0, 0, rescue.DefaultSettings().RetentionDays+1)
	r.must(r.Program.Purge(t.Context()))
	r.wantStanding(0, 0, 0, "EOF")
}

func TestASlowReceiverHoldsUpNeitherOthersNorShutdown(t *testing.T) {
	r := newRig(t)
	stuck, heard := make(chan struct{}), make(chan string, 2)
	r.receive(webhook.Hook{}, func(_ http.ResponseWriter, req *http.Request, _ webhook.Message) {
		close(stuck)
		<-req.Context().Done()
	})
	r.receive(webhook.Hook{}, func(_ http.ResponseWriter, _ *http.Request, m webhook.Message) { heard <- m.Data.Offer })
	r.offer("of-1")
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Outbox.Run(ctx) })
	<-stuck
	r.offer("of-2")
	if first, second := <-heard, <-heard; first != "of-1" || second != "of-2" {
		t.Errorf("the other got %s and %s", first, second)
	}
	cancel()
	running.Wait()
	r.wantStanding(0, 2, 0, "") // so its first attempt had not timed out
}
