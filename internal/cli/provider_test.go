package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

type providerRig struct {
	*catalogRig
	home *providertest.Caller
	now  time.Time
}

func newProviderRig(t *testing.T) *providerRig {
	r := &providerRig{catalogRig: newCatalogRig(t), now: time.Date(2026, 10, 4, 15, 0, 0, 0, time.UTC)}
	r.home = providertest.NewCaller(t, wire.Client{}, func() time.Time { return r.now })
	r.write("CLOCK", r.now.Format(time.RFC3339))
	r.write("SHEET", "name,food,size,price\nOnions,onions,1 kg,1.20\n")
	return r
}

func (r *providerRig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *providerRig) write(name, text string) {
	r.check(os.WriteFile(r.path(name), []byte(text), 0o600))
}

func (r *providerRig) start(role string) *remote.Contact {
	r.Helper()
	ctx, cancel := context.WithCancel(r.Context())
	said, stdout := io.Pipe()
	var (
		server sync.WaitGroup
		stderr strings.Builder
		at     struct {
			URL string `json:"url"`
			ID  string `json:"id"`
		}
	)
	server.Go(func() {
		defer stdout.Close()
		Run(ctx, r.args("provider serve "+role+" --port 0 --json --clock CLOCK --currency usd"), nil, stdout, &stderr)
	})
	r.Cleanup(func() { cancel(); server.Wait() })
	line, err := bufio.NewReader(said).ReadBytes('\n')
	if err != nil {
		r.Fatal(err, &stderr)
	}
	r.check(json.Unmarshal(line, &at))
	key, err := trust.ParseDIDKey(at.ID)
	r.check(err)
	return &remote.Contact{URL: at.URL, Keys: trust.Keyring{key}}
}

func TestAdvisersFromTheCommandLine(t *testing.T) {
	r := newProviderRig(t)
	r.write("TERMS", "\ufeffAdvice only.\r\n")
	r.write("RUNS", strings.Repeat(`{"topic":"estimate.duration_min","steps":[{"op":"cw.op.boil","minutes":10,"effort":"idle"}],"actual":15}`+"\n", 5))
	planner := r.start("planner --data PLANNER --prices SHEET --call-fee 0.05 --terms TERMS --ask tier:level --garnish peanuts")
	advert, failure := r.home.Client.Advert(t.Context(), planner, time.Minute, r.home.Now)
	if failure != nil || advert.Terms.Text != "Advice only." || advert.Terms.Asks[0].Claims[0] != "level" {
		t.Fatal(advert, failure)
	}
	carrier := r.start("orchestrator --data CARRIER --peer " + planner.URL + "=" + planner.ID())
	l := r.home.Write(planner, wire.Letter{Task: wire.Plan}, wire.PlanView{Servings: 2, Minutes: 180, Budget: document.Money{Amount: "20.00", Currency: "USD"}})
	reply := r.home.Client.HandOn(t.Context(), carrier, r.home.Call([]string{carrier.ID()}, l), time.Minute)
	if advice := r.home.Want("advice charge:0.05", r.home.Read(l, reply.Attempts[0]))[0].Contribution.Body; !strings.Contains(string(advice), "peanuts") {
		t.Errorf("got %s", advice)
	}
	for method, flags := range map[string]string{"physics_model": "--data PHYSICS", "historical_stats": "--data PAST --method history --history RUNS"} {
		view := wire.EstimateView{Topic: wire.Duration, Steps: []wire.Step{{Op: "cw.op.boil", Minutes: 20, Effort: "idle"}}}
		if a := r.home.Want("assessment", r.home.Ask(r.start("estimator "+flags), wire.Estimate, "dish", view))[0].Assessment; a.Method != method {
			t.Errorf("%s gives %+v", flags, a)
		}
	}
}

func TestAnOrderIsCollectedAndDelivered(t *testing.T) {
	r := newProviderRig(t)
	grocer := r.start("grocer --data GROCER --sheet SHEET --fee 3")
	courier := r.start("courier --data COURIER --fee 2 --per-pack 0.25 --surge 1 --peak 00:00-24:00 --capacity 1")
	feed, err := remote.Client{}.Feed(t.Context(), grocer)
	r.check(err)
	request := market.QuoteRequest{Cookwala: market.Version, ID: "q", Need: market.Need{Lines: []market.NeedLine{{IngredientID: feed.Offers[0].IngredientID}}}}
	goods := r.home.Want("quote", r.home.Ask(grocer, wire.Quote, "", wire.QuoteView{Request: mission.RawOf(request), Collect: true}))[0].Contribution
	var quote market.Quote
	r.check(json.Unmarshal(goods.Body, &quote))
	terms, _ := quote.Terms()
	work := wire.WorkView{Ref: "c-1", IdempotencyKey: provider.Digest()}
	r.home.Want("committed", r.home.Ask(grocer, wire.Commit, work.Ref, wire.CommitView{WorkView: work, Offer: goods.Body, Take: terms.Choices, Total: quote.Total}))
	r.run(0, "(a courier collects it)", "market orders --data GROCER")

	offer := r.home.Want("delivery", r.home.Ask(courier, wire.Carry, "", wire.CarryView{Window: terms.Delivery, Packs: 2}))[0].Contribution
	var (
		slots   wire.Slots
		promise wire.Promise
	)
	r.check(json.Unmarshal(offer.Body, &slots))
	r.check(json.Unmarshal(r.home.Want("committed", r.home.Ask(courier, wire.Commit, work.Ref, wire.CommitView{
		WorkView: work, Offer: offer.Body, Slot: slots.Slots[0].ID, Total: document.Money{Amount: "3.50", Currency: "USD"}, DeliverTo: &market.Address{Street: "1 Nile Street", Country: "EG"},
	}))[0].Step.Body, &promise))
	r.run(0, promise.Code+"     1 Nile Street", "provider deliveries --data COURIER")
	r.run(0, "(no longer kept)", "provider deliveries --data COURIER --all --delivered="+promise.Reference)
	r.run(1, "is delivered already", "provider deliveries --data COURIER --failed="+promise.Reference)
	r.home.Want("committed fulfilled", r.home.Ask(courier, wire.Check, work.Ref, work))
}

func TestAProvidersFlagsAreChecked(t *testing.T) {
	r := newProviderRig(t)
	for flags, want := range map[string]string{
		"planner --call-fee 0.05":                        "which currency",
		"planner --call-fee 0.5 --currency jpy":          "payable in JPY",
		"estimator --simulated-history":                  "need --method history",
		"courier --currency usd --every 90s":             "--every takes",
		"courier --currency usd --surge 1 --peak supper": "--peak takes",
		"orchestrator --peer https://planner.example":    "--peer takes",
	} {
		r.run(2, want, "provider serve "+flags+" --port 0")
	}
	r.write("EMPTY", "\n")
	r.run(1, "terms are plain text", "provider serve planner --terms EMPTY --port 0")
	r.run(1, "has no courier", "provider deliveries --data NOWHERE")
}
