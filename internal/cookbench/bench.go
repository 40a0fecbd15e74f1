package cookbench

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// A Report is scenarios on some seeds, with recovery and without.
type Report struct {
	Simulated bool   `json:"simulated"`
	FirstSeed uint64 `json:"seed"`
	Seeds     int    `json:"seeds"`
	Scenarios []Row  `json:"scenarios"`
	// Violations is the total, with recovery and without.
	Violations int `json:"violations"`
	Total      Row `json:"total"`
}

// A Row is one scenario, or all.
type Row struct {
	Name  string           `json:"name"`
	About document.LangMap `json:"about,omitzero"`
	// Source is the file that it is from, unless it is bundled. Events is how many it has.
	Source string `json:"source,omitzero"`
	Events int    `json:"events,omitzero"`
	// Recovering is the hub as it is. Stopping ends a Mission at the first surprise.
	Recovering Tally `json:"recovering"`
	Stopping   Tally `json:"stopping"`
}

// A Tally sums up evenings. LateMinutes is the mean of the meals that were served, and the rest are means of the evenings.
type Tally struct {
	Evenings    int     `json:"evenings"`
	Meals       int     `json:"meals"`
	Served      int     `json:"served"`
	Violations  int     `json:"violations"`
	LateMinutes float64 `json:"lateMinutes"`
	Cost        float64 `json:"cost"`
	WasteG      float64 `json:"wasteG"`
	Calls       float64 `json:"calls"`
	// Results are left out of the total.
	Results []*Result `json:"results,omitzero"`
}

// Timid is the careful policy with its recovery turned off.
func Timid() *living.Policy {
	p := living.Careful()
	p.Timid = true
	return p
}

// Run plays each scenario on each seed, under both policies, and keeps the timelines of
// the first seed. Progress, if not nil, hears of each evening as it ends, one at a time.
func Run(ctx context.Context, scenarios []*Scenario, firstSeed uint64, seeds int, progress func(*Result)) (*Report, error) {
	var telling sync.Mutex
	r := &Report{Simulated: true, FirstSeed: firstSeed, Seeds: seeds, Scenarios: make([]Row, len(scenarios)), Total: Row{Name: "all"}}
	players, ctx := errgroup.WithContext(ctx)
	players.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range scenarios {
		row := &r.Scenarios[i]
		row.Name, row.About, row.Source, row.Events = s.Name, s.About, s.Source, len(s.Events)
		for t, policy := range map[*Tally]*living.Policy{&row.Recovering: living.Careful(), &row.Stopping: Timid()} {
			t.Results = make([]*Result, seeds)
			for n := range seeds {
				players.Go(func() (err error) {
					if ctx.Err() != nil { // so that an interruption need not set up every evening that is left
						return ctx.Err()
					}
					if t.Results[n], err = Play(ctx, s, firstSeed+uint64(n), policy); err != nil {
						return fmt.Errorf("%s on seed %d: %w", s.Name, firstSeed+uint64(n), err)
					}
					if n > 0 { // any other can be played again
						t.Results[n].Timeline = nil
					}
					if progress != nil {
						telling.Lock()
						defer telling.Unlock()
						progress(t.Results[n])
					}
					return nil
				})
			}
		}
	}
	if err := players.Wait(); err != nil {
		return nil, err
	}
	var recovering, stopping []*Result
	for i := range r.Scenarios {
		row := &r.Scenarios[i]
		recovering, stopping = append(recovering, row.Recovering.Results...), append(stopping, row.Stopping.Results...)
		row.Recovering.sum(row.Recovering.Results)
		row.Stopping.sum(row.Stopping.Results)
	}
	r.Total.Recovering.sum(recovering)
	r.Total.Stopping.sum(stopping)
	r.Violations = r.Total.Recovering.Violations + r.Total.Stopping.Violations
	return r, nil
}

func (t *Tally) sum(results []*Result) {
	for _, r := range results {
		t.Evenings, t.Meals, t.Served, t.Violations = t.Evenings+1, t.Meals+len(r.Outcomes), t.Served+r.Served, t.Violations+len(r.Violations)
		t.LateMinutes, t.Cost, t.WasteG, t.Calls = t.LateMinutes+r.LateMinutes, t.Cost+r.Cost, t.WasteG+r.WasteG, t.Calls+float64(r.Calls)
	}
	n := float64(max(1, t.Evenings))
	t.LateMinutes, t.Cost, t.WasteG, t.Calls = round(t.LateMinutes/float64(max(1, t.Served)), 1), round(t.Cost/n, 2), round(t.WasteG/n, 0), round(t.Calls/n, 1)
}
