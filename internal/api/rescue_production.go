package api

import (
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

// A runOrder asks for a plan.
type runOrder struct {
	// Recipes are the ids of stored or bundled ones.
	Recipes        []string                `json:"recipes" minItems:"1"`
	Meals          int                     `json:"meals" minimum:"1"`
	By             document.Timestamp      `json:"by"`
	Together       bool                    `json:"together,omitzero"`
	Batch          int                     `json:"batch,omitzero" minimum:"1"`
	ID             string                  `json:"id,omitzero"`
	Program        string                  `json:"program,omitzero"`
	Purpose        fleet.Purpose           `json:"purpose,omitzero"`
	DietRules      []string                `json:"dietRules,omitzero"`
	AllergenBlocks []string                `json:"allergenBlocks,omitzero"`
	Audiences      []humanitarian.Audience `json:"audienceGroups,omitzero"`
}

type runAbortion struct {
	Reason string `json:"reason,omitzero"`
}

func (s *Server) productionRoutes() []route {
	return slices.Concat(s.productionReads(), []route{
		productionChange(s, "/kitchens", "putKitchen", "Add a kitchen of your organization, or replace the one with its id.",
			func(b *production.Book, d *rescue.Desk, _ string, k *fleet.Kitchen) (*fleet.Kitchen, error) {
				return k, b.PutKitchen(d, k)
			}),
		productionChange(s, "/kitchens/{id}/runs", "planRun", "Plan a run and lease its stations. If the reply has no run, it says what is short.", planRun),
		productionChange(s, "/leases", "addLease", "Lease a station; 409 if another holder has it then.",
			func(b *production.Book, d *rescue.Desk, _ string, l *fleet.StationLease) (*fleet.StationLease, error) {
				return l, b.AddLease(d, l)
			}),
		productionChange(s, "/leases/{id}/release", "releaseLease", "End a lease now. Send {}.",
			func(b *production.Book, d *rescue.Desk, id string, _ *nothingMore) (*fleet.StationLease, error) {
				return b.Release(d, id)
			}),
		productionChange(s, "/runs/{id}/start", "startRun", "Put a planned run in progress. Send {}.",
			func(b *production.Book, d *rescue.Desk, id string, _ *nothingMore) (*fleet.ProductionRun, error) {
				return runOf(b.Start(d, id))
			}),
		productionChange(s, "/runs/{id}/ccps", "recordCheck", "Record a critical control point. Its limit and its verdict are worked out.",
			func(b *production.Book, d *rescue.Desk, id string, e *production.Entry) (*fleet.CCP, error) {
				record, _, err := b.Record(d, id, *e)
				return &record, err
			}),
		productionChange(s, "/runs/{id}/finish", "finishRun", "Complete a run and record its Distribution; 422 for more meals than are cleared.",
			func(b *production.Book, d *rescue.Desk, id string, t *production.Tally) (*fleet.ProductionRun, error) {
				return runOf(b.Finish(d, id, *t))
			}),
		productionChange(s, "/runs/{id}/abort", "abortRun", "End a run that serves nothing. Stop its executions at their hubs.",
			func(b *production.Book, d *rescue.Desk, id string, a *runAbortion) (*fleet.ProductionRun, error) {
				return runOf(b.Abort(d, id, a.Reason))
			}),
	})
}

type nothingMore struct{}

func runOf(s *production.Sheet, err error) (*fleet.ProductionRun, error) {
	if err != nil {
		return nil, err
	}
	return s.Run, nil
}

func (s *Server) productionReads() []route {
	const latest = 100
	return []route{
		productionRead(s, "/kitchens", "listKitchens", "List your organization's kitchens; for a coordinator, all.",
			func(b *production.Book, v *rescue.View, who rescue.Actor, _ string) ([]fleet.Kitchen, error) {
				return b.Kitchens(v, who)
			}),
		productionRead(s, "/kitchens/{id}/runs", "listRuns", "List a kitchen's latest 100 runs.",
			func(b *production.Book, v *rescue.View, who rescue.Actor, id string) ([]fleet.ProductionRun, error) {
				k, err := b.Kitchen(v, who, id)
				if err != nil {
					return nil, err
				}
				return b.Runs(v, k, latest)
			}),
		productionRead(s, "/kitchens/{id}/leases", "listLeases", "List a kitchen's leases that have not ended.",
			func(b *production.Book, v *rescue.View, who rescue.Actor, id string) ([]fleet.StationLease, error) {
				k, err := b.Kitchen(v, who, id)
				if err != nil {
					return nil, err
				}
				return b.Leases(v, k)
			}),
		productionRead(s, "/runs/{id}", "getRun", "Read a run.",
			func(b *production.Book, v *rescue.View, who rescue.Actor, id string) (*fleet.ProductionRun, error) {
				return runOf(b.Sheet(v, who, id))
			}),
	}
}

func productionRead[Out any](s *Server, path, name, summary string, read func(*production.Book, *rescue.View, rescue.Actor, string) (Out, error)) route {
	var out Out
	return route{method: "GET", path: path, name: name, summary: summary, members: anyMember, gives: out, serve: func(w http.ResponseWriter, c *call) error {
		return s.view(w, c, func(v *rescue.View) (any, error) {
			return read(s.Rescue.Production, v, c.org.Actor(), c.PathValue("id"))
		})
	}}
}

func productionChange[In, Out any](s *Server, path, name, summary string, change func(*production.Book, *rescue.Desk, string, *In) (*Out, error)) route {
	return route{
		method: "POST", path: path, name: name, summary: summary, members: anyMember, scope: rescue.ScopeRecords, keyed: true, takes: *new(In), gives: *new(Out),
		serve: func(w http.ResponseWriter, c *call) error {
			body, err := c.document(smallBody)
			if err != nil {
				return err
			}
			// A misspelt allergenBlocks must not pass for none.
			var in In
			if err := json.Unmarshal(body.Bytes(), &in, json.RejectUnknownMembers(true)); err != nil {
				return rescue.Errorf(rescue.Invalid, "%v", err)
			}
			outcome, err := s.change(c, body.Hash(), func(d *rescue.Desk) (any, error) { return change(s.Rescue.Production, d, c.PathValue("id"), &in) })
			if err != nil {
				return err
			}
			return reply(w, http.StatusOK, plainJSON, jsontext.Value(outcome))
		},
	}
}

func planRun(b *production.Book, d *rescue.Desk, kitchen string, o *runOrder) (*production.Plan, error) {
	by, err := o.By.Value()
	if err != nil {
		return nil, rescue.Errorf(rescue.Invalid, "by: %v", err).At("by")
	}
	dishes, err := b.Dishes(&d.View, o.Recipes)
	if err != nil {
		return nil, err
	}
	return b.Book(d, production.Request{Kitchen: &fleet.Kitchen{ID: kitchen}, Dishes: dishes, Meals: o.Meals, By: by, Together: o.Together, Batch: o.Batch,
		ID: o.ID, Program: o.Program, Purpose: o.Purpose, Diets: o.DietRules, AllergenBlocks: o.AllergenBlocks, Audiences: o.Audiences})
}
