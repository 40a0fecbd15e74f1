package holder_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/hub/hubtest"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/planner"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/recipe"
)

// A home is a real hub in a town of real providers, on a clock that only moves when all is at rest.
// Its pantry makes steamed fish but for the fish.
type home struct {
	*testing.T
	*app.Hub
	town  *providertest.Town
	sites map[string]*providertest.Site
	dir   string
	id    string
}

const dish = "steamed-fish"

func atHome(t *testing.T, test func(h *home)) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		h := &home{T: t, town: &providertest.Town{T: t, Now: time.Now}, sites: map[string]*providertest.Site{}, dir: t.TempDir()}
		h.open()
		defer func() { h.must(h.Close(t.Context())) }()
		h.must(h.Market.SetAddress(t.Context(), market.Address{Street: "1 Example Street", Country: "EG"}))
		h.stock(dish, "fish")
		test(h)
	})
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) open() {
	var err error
	h.Hub, err = app.OpenHub(h.Context(), app.HubConfig{
		Data: h.dir, Parties: wire.Client{Transport: h.town}, Log: slog.New(slog.NewTextHandler(h.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	h.must(err)
	go hubtest.Confirm(h.Context(), h.Hub.Hub)
}

func (h *home) restart() {
	h.must(h.Close(h.Context()))
	h.open()
}

// stock has all that a recipe takes, but for foods with a word in their ids.
func (h *home) stock(name, but string) {
	e, _ := cookbook.Recipes().Find(name)
	_, bare := pantry.Stock{}.Take(e.Recipe(), time.Now())
	for _, s := range bare.Short {
		if but == "" || !strings.Contains(s.Names["en"], but) {
			_, err := h.Pantry.Add(h.Context(), pantry.Change{Name: new(s.Names["en"]), Qty: &recipe.Quantity{Value: 3, Unit: recipe.Kilogram}})
			h.must(err)
		}
	}
}

func usd(amount string) *document.Money { return &document.Money{Amount: amount, Currency: "USD"} }

func (h *home) engage(name string, config func(*providertest.Site) provider.Config) *providertest.Site {
	h.Helper()
	site := h.town.Site(name)
	h.sites[name] = site.Open(config(site))
	met, err := h.Missions.Meet(h.Context(), site.Contact)
	h.must(err)
	_, err = h.Missions.AddProvider(h.Context(), site.Contact, met.TermsHash)
	h.must(err)
	return site
}

func planning(*providertest.Site) provider.Config {
	p := &planner.Planner{Recipes: func(context.Context) (*cookbook.Shelf, error) { return cookbook.Recipes(), nil }}
	return provider.Config{Role: provider.Planner(p.Advise), Terms: wire.Terms{Fee: usd("0.10")}}
}

func selling(price string, simulate bool) func(*providertest.Site) provider.Config {
	return func(s *providertest.Site) provider.Config {
		policy := market.Policy{Currency: "USD", Fee: decimal.New(2, 0), Lead: 20 * time.Minute}
		return provider.Config{Role: s.Grocer("name,food,size,pieces,price,allergens\nFish,cod fillets,1 kg,7,"+price+",fish\n", shop.Config{Policy: policy}, simulate)}
	}
}

func carrying(simulate bool) func(*providertest.Site) provider.Config {
	return func(s *providertest.Site) provider.Config {
		return provider.Config{Role: s.Courier(courier.Courier{Currency: "USD", Fee: decimal.New(3, 0), Lead: 15 * time.Minute, Simulate: simulate})}
	}
}

// guessing says the same of any duration.
func guessing(minutes float64) func(*providertest.Site) provider.Config {
	return func(*providertest.Site) provider.Config {
		return provider.Config{Role: &provider.Estimator{Topics: []string{wire.Duration}, Assess: func(_ []provider.Lesson, v *wire.EstimateView) (mission.Assessment, error) {
			return mission.Assessment{Topic: v.Topic, Value: mission.RawOf(minutes), Method: "expert_rule", Confidence: 0.8, RespondsTo: v.RespondsTo}, nil
		}}}
	}
}

// tamper puts a function between a provider and those of its calls that are for a task.
func (h *home) tamper(name string, task wire.Task, with func(w http.ResponseWriter, r *http.Request, party http.Handler)) {
	site := h.sites[name]
	h.town.Open(site.Host, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		heard := h.town.Heard(site.Host)
		if last := heard[strings.LastIndex(heard, "/v1/mission/"):]; strings.Contains(last, `"task":"`+string(task)+`"`) {
			with(w, r, site.Handler)
		} else {
			site.Handler.ServeHTTP(w, r)
		}
	}))
}

// loseReply has the work done, and never says so.
func loseReply(_ http.ResponseWriter, r *http.Request, party http.Handler) {
	party.ServeHTTP(httptest.NewRecorder(), r)
	<-r.Context().Done()
}

func (h *home) down(name string) { h.town.Open(h.sites[name].Host, nil) }
func (h *home) up(name string)   { h.town.Open(h.sites[name].Host, h.sites[name].Handler) }

func (h *home) wish() wish.Wish {
	return wish.Wish{Dish: "steamed fish", Servings: 4, ServeAt: time.Now().Add(3 * time.Hour).Truncate(time.Minute), Budget: usd("20")}
}

func (h *home) begin(r holder.Request) {
	h.Helper()
	if r.Wish.Servings == 0 {
		r.Wish = h.wish()
	}
	s, err := h.Missions.Create(h.Context(), access.Local, "", r)
	h.must(err)
	h.id = s.ID
}

// after lets time pass, and checks the Mission's state and its log.
func (h *home) after(d time.Duration, want mission.State) *holder.Status {
	h.Helper()
	time.Sleep(d)
	synctest.Wait()
	s, err := h.Missions.Status(h.Context(), h.id)
	if h.must(err); s.State != want {
		h.Fatalf("it is %s, want %s; it waits for %+v\noutcome %+v\ndecisions %q\nmisses %q\nwork %q", s.State, want, s.Waiting, s.Outcome, decisions(s), misses(s), work(s))
	}
	log, err := h.Missions.Bundle(h.Context(), h.id, true)
	if h.must(err); !mission.Verify(log, log.Keys[:1]).OK {
		h.Fatal(mission.Verify(log, log.Keys[:1]).Detail)
	}
	return s
}

func decisions(s *holder.Status) (all []string) {
	for _, d := range s.Decisions {
		all = append(all, fmt.Sprintf("%s/%s/%s", d.Class, d.Basis, strings.Replace(s.NameOf(d.Choice), s.Header.Holder, "hub", 1)))
	}
	return all
}

// work lists the contributions that were accepted from providers.
func work(s *holder.Status) (all []string) {
	for _, c := range s.Contributions {
		if c.By != s.Header.Holder && c.Reached(mission.Accepted) != nil {
			all = append(all, s.NameOf(c.By)+" "+string(c.Status))
		}
	}
	return all
}

func (h *home) same(got []string, want ...string) {
	h.Helper()
	if !slices.Equal(got, want) {
		h.Errorf("got %q, want %q", got, want)
	}
}

// orders lists the states of those that a grocer has had.
func (h *home) orders(grocer string) (states []string) {
	all, err := h.sites[grocer].Store.ShopOrders(h.Context(), time.Time{})
	h.must(err)
	for _, o := range all {
		if o.Hash != "" {
			states = append(states, string(o.State))
		}
	}
	return states
}

func (h *home) spent(s *holder.Status, want string) {
	h.Helper()
	if got := s.Outcome.CostActual.Amount; got != want {
		h.Errorf("it cost %s, want %s; the meters are %s", got, want, mission.RawOf(s.Meters))
	}
}
