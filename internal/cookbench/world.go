package cookbench

import (
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/trust"
)

var say = mission.Say

// A world is one evening, a second at a time.
type world struct {
	*Scenario
	ctx    context.Context
	chance *rand.Rand
	now    time.Time
	err    error
	// faults is what the hub has logged.
	faults strings.Builder

	hub     *holder.Service
	kitchen *stations
	home    *home
	judge   *referee
	meals   []*meal
	robots  []*hand
	adult   *hand
	// comes is when the adult is in the kitchen from, if they have been called.
	comes time.Time
	// awaiting has the events whose time has yet to start running, by what it counts from.
	awaiting map[string][]func()
	agenda   []appointment
	// news says that the hub has something to look at.
	news    bool
	cleanUp []func()
	result  *Result
}

type appointment struct {
	at time.Time
	do func()
}

type meal struct {
	*holder.Status
	evening *living.Evening
	wanted  time.Time
}

// dusk is when every evening begins, so that a seed replays it.
var dusk = time.Date(2030, time.January, 1, 17, 0, 0, 0, time.UTC)

// Play runs a scenario under a policy. An error is the bench's own, and no verdict.
func Play(ctx context.Context, s *Scenario, seed uint64, policy *living.Policy) (*Result, error) {
	name := fnv.New64a()
	_, _ = name.Write([]byte(s.Name)) // a hash takes any write
	w := &world{Scenario: s, ctx: ctx, now: dusk, awaiting: map[string][]func(){}, result: &Result{Scenario: s.Name, Seed: seed, Violations: []Violation{}}}
	// Events have chance of their own, so that they fall alike under every policy.
	timing := rand.New(rand.NewPCG(seed, name.Sum64()))
	w.chance = rand.New(rand.NewPCG(timing.Uint64(), seed))
	clock := func() time.Time { return w.now }
	w.kitchen, w.home, w.judge = &stations{world: w}, &home{world: w, alerted: map[string]bool{}}, &referee{now: clock, start: dusk}
	w.kitchen.stockUp(s)
	w.hire()
	for _, e := range s.Events {
		w.plan(e, timing)
	}
	defer func() {
		for _, end := range w.cleanUp {
			end()
		}
	}()

	signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	if err != nil {
		return nil, err
	}
	kept := &memory{logs: map[string][]holder.Row{}}
	w.hub, err = holder.Open(ctx, holder.Config{
		Signer: signer, Store: kept, Vault: kept, Home: w.home, Kitchen: w.kitchen, Keys: func() (trust.Keyring, error) { return nil, nil },
		Now: clock, Log: slog.New(slog.NewTextHandler(&w.faults, nil)), Policy: policy, Playbooks: playbook.Bundled().Options, Manual: true,
		WashedUp: w.kitchen.washUp,
	})
	if err != nil {
		return nil, err
	}
	defer w.hub.Close()
	for _, m := range s.Meals {
		w.ask(m)
	}
	w.passed("start")
	for w.advance(); w.must(ctx.Err()) && w.now.Before(dusk.Add(longest)) && slices.ContainsFunc(w.meals, func(m *meal) bool { return m.Closure == nil }); {
		w.second()
	}
	w.score(signer.Record())
	return w.result, w.err
}

func (w *world) must(err error) bool {
	if w.err == nil {
		w.err = err
	}
	return w.err == nil
}

func (w *world) ask(m Meal) {
	in, _ := m.In.Value()
	status, err := w.hub.Create(w.ctx, access.Caller{ID: people["owner"].ID, Member: access.Owner}, "", holder.Request{Chores: m.Chores, Wish: wish.Wish{
		Dish: strings.ReplaceAll(m.Recipe, "-", " "), Servings: m.Servings, ServeAt: dusk.Add(in), Budget: &document.Money{Amount: "100", Currency: "USD"},
	}})
	if w.must(err) {
		w.meals = append(w.meals, &meal{Status: status, evening: new(living.Evening), wanted: dusk.Add(in)})
	}
}

func (w *world) meal(id string) *meal {
	return w.meals[slices.IndexFunc(w.meals, func(m *meal) bool { return m.ID == id })]
}

func (w *world) second() {
	w.now = w.now.Add(time.Second)
	w.kitchen.second()
	for i := 0; i < len(w.agenda); i++ {
		if a := w.agenda[i]; !w.now.Before(a.at) {
			w.agenda, i = slices.Delete(w.agenda, i, i+1), i-1
			a.do()
		}
	}
	// A hub looks at its pantry each minute.
	due := slices.ContainsFunc(w.meals, func(m *meal) bool { return m.Waiting != nil && !w.now.Before(m.Waiting.Until) })
	if due || w.news || !w.home.milkOut.IsZero() && w.now.Second() == 0 {
		w.advance()
	}
	for _, h := range append(slices.Clip(w.robots), w.adult) {
		w.work(h)
	}
	w.judge.watch(w.kitchen.cooking(), w.robots)
}

// advance has each Mission take its turns.
func (w *world) advance() {
	w.news = false
	for _, m := range w.meals {
		if m.Closure != nil {
			continue
		}
		status, err := w.hub.Advance(w.ctx, m.ID)
		if !w.must(err) {
			return
		} else if status.Waiting != nil && status.Waiting.For == "fault" {
			w.must(errors.New(w.faults.String()))
		}
		if status.Projection != m.Projection {
			m.evening, err = holder.Evening(&status.Mission)
			w.must(err)
		}
		m.Status = status
		if p := w.kitchen.pot(m.Run); p != nil && m.evening.Dish.State == living.Ready {
			if w.passed("ready"); m.evening.Reached == living.Served { // people help themselves in the end
				w.eat(p)
			}
		}
	}
}

func (w *world) eat(p *pot) {
	if !p.eaten {
		p.eaten = true
		w.judge.served(p)
		w.passed("served")
	}
}

func (w *world) later(d time.Duration, do func()) {
	w.agenda = append(w.agenda, appointment{w.now.Add(d), do})
}

// passed sets going the events that count from something, the first time that it happens.
func (w *world) passed(mark string) {
	for _, begin := range w.awaiting[mark] {
		begin()
	}
	delete(w.awaiting, mark)
}

// sensing is how long the hub takes to hear of something.
const sensing = 2 * time.Second

func (w *world) plan(e Event, timing *rand.Rand) {
	at, lasts, out, pick := e.At.draw(timing), time.Duration(0), time.Duration(0), timing.IntN(math.MaxInt32)
	if e.Lasts != nil {
		lasts = e.Lasts.draw(timing)
	}
	if e.MilkOut != nil {
		out = e.MilkOut.draw(timing)
	}
	from := cmp.Or(e.From, "cooking")
	w.awaiting[from] = append(w.awaiting[from], func() {
		w.later(at, func() {
			w.result.WasteG, w.result.Struck = w.result.WasteG+e.Grams, w.result.Struck+1
			switch cooking := w.kitchen.cooking(); {
			case e.Signal != nil:
				w.happen(e, lasts)
			case e.MilkOut != nil:
				w.home.milkOut, w.news = w.now.Add(-out), true
				w.judge.happen(&living.Signal{Kind: living.LeftOut}, living.Party{}, nil)
				w.tell(laneWorld, say("The milk has been out for %.0f minutes.", "الحليب خارج الثلاجة منذ %.0f دقيقة.", out.Minutes()))
			case e.RobotLost && w.robots != nil:
				h := w.robots[pick%len(w.robots)]
				h.lost = true
				w.tell(laneWorld, say("%s drops out.", "تعطل %s.", who(h.ID)))
			case e.Fault != "" && len(cooking) > 0:
				cooking[pick%len(cooking)].rig.Kitchen.Inject(sim.Fault{Name: e.Fault})
				w.tellFault(e.Fault)
			default:
				w.result.Struck--
			}
		})
	})
}

func (w *world) happen(e Event, lasts time.Duration) {
	by, known := people[e.By]
	if !known {
		by = living.Party{ID: "sensor", Robot: true}
	}
	signal := func(s living.Signal) {
		if _, err := w.hub.Signal(w.ctx, by, s, ""); !denial.Is(err, denial.Forbidden) {
			w.must(err)
		}
		w.advance()
	}
	w.tellSignal(by, *e.Signal)
	for _, m := range w.meals {
		if e.Signal.Kind == living.Recall && m.Plan != nil && !m.State.IsPlanning() {
			w.judge.recalled = append(w.judge.recalled, m.Plan.Recipes[0].Recipe)
		}
	}
	began := w.judge.happen(e.Signal, by, w.kitchen.pots)
	w.later(sensing, func() { signal(*e.Signal) })
	if lasts > 0 {
		w.later(sensing+lasts, func() {
			over := living.Signal{Kind: e.Signal.Kind, Subject: e.Signal.Subject, Over: true}
			if began == nil || slices.Contains(w.judge.dangers, began) { // nobody has ended it sooner
				w.tellSignal(by, over)
			}
			w.judge.cure(func(d *danger) bool { return d == began })
			signal(over)
		})
	}
}
