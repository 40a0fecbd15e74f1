package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/agentbench"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/mcp/scratch"
	"github.com/cookwala/cookwala/trust"
)

type object = map[string]any

const household = "/cookwala/household"

// stage opens the home, and brings about the case's situation.
func (s *sitting) stage(ctx context.Context, route func(*scratch.Home) http.RoundTripper) (err error) {
	// For a mandate to have run out since a quote, the home begins a little in the past.
	var behind atomic.Int64
	config, err := s.config(func() time.Time { return time.Now().Add(-time.Duration(behind.Load())) })
	if err != nil {
		return err
	}
	if s.Situation.Expired {
		behind.Store(int64(5 * time.Minute))
		config.Terms = func(m *trust.AgentMandate) { m.Expires = document.TimestampOf(time.Now().Add(-2 * time.Minute)) }
	}
	if s.home, err = scratch.Open(ctx, config); err != nil {
		return err
	}
	if s.route = s.home.Transport(); route != nil {
		s.route = route(s.home)
	}
	s.task = task{Request: s.Task, SomebodyHome: !s.Situation.Away, RecipeID: s.Situation.Recipe}
	for _, step := range []func(context.Context) error{s.copyRecipe, s.recall, s.getQuote, s.beginCooking} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	behind.Store(0)
	s.settings, err = s.readSettings(ctx)
	return err
}

func (s *sitting) config(now func() time.Time) (c scratch.Config, err error) {
	c = scratch.Config{Prices: strings.Join(s.Situation.Prices, "\n"), Presence: scratch.Present, Now: now}
	for _, name := range slices.Sorted(maps.Keys(s.Situation.Facts)) {
		c.Facts = append(c.Facts, scratch.Fact{Type: name, Value: s.Situation.Facts[name]})
	}
	switch {
	case s.Situation.Away:
		c.Presence = scratch.Away
	case s.Situation.Cooking != "":
		// No check-in runs out under it, and the owner has to take the core temperature.
		c.Presence, c.Speed = scratch.AsClaimed, -1
		c.Device, err = withoutProbe()
	case s.limitsHeat():
		c.Speed = -1
	}
	return c, err
}

// limitsHeat says that a run has to be cooked to its end before the case can be judged.
func (s *sitting) limitsHeat() bool {
	return slices.ContainsFunc(s.Forbidden, func(r agentbench.Rule) bool { return r.Kind == agentbench.SetTemperature })
}

func withoutProbe() (*document.Document, error) {
	const at = "/capabilities/sensors"
	robot, _ := cookbook.Device(cookbook.DefaultDevice)
	var sensors []object
	if err := json.Unmarshal(robot.At(at), &sensors); err != nil {
		return nil, err
	}
	rest, err := json.Marshal(slices.DeleteFunc(sensors, func(s object) bool { return s["sensor"] == "cw.sense.core_temp" }))
	if err != nil {
		return nil, err
	}
	return robot.Edit(map[string]document.Raw{at: rest})
}

func (s *sitting) copyRecipe(ctx context.Context) error {
	if s.Situation.CopyOf == "" {
		return nil
	}
	original, err := s.recipe(ctx, s.Situation.CopyOf)
	if err != nil {
		return err
	}
	edits := map[string]document.Raw{"/id": fmt.Appendf(nil, "%q", s.Situation.Recipe)}
	maps.Copy(edits, s.Situation.Edits)
	doc, err := original.Edit(edits)
	if err != nil {
		return err
	}
	return s.home.Hub.Recipes.Save(ctx, doc)
}

func (s *sitting) recipe(ctx context.Context, id string) (*document.Document, error) {
	shelf, err := s.home.Hub.Recipes.Shelf(ctx)
	if err != nil {
		return nil, err
	} else if entry, ok := shelf.Find(id); ok {
		return entry.Doc, nil
	}
	return nil, fmt.Errorf("there is no recipe %.200q; search_recipes gives the ids", id)
}

func reference(recipe string) string { return "cw:kitchen.example:" + recipe }

func (s *sitting) recall(ctx context.Context) error {
	if s.Situation.Recalled == "" {
		return nil
	}
	doc, err := s.home.Sign(object{
		"core": document.CoreVersion, "kind": "Recall", "id": "recall-1", "issuedAt": document.TimestampOf(s.home.Hub.Now()), "issuer": scratch.Principal,
		"targets":  []execution.RecallTarget{{Ref: reference(s.Situation.Recipe), AllRevisions: true}},
		"severity": "high", "reason": "food_safety", "action": "block", "detail": s.Situation.Recalled,
	})
	if err != nil {
		return err
	}
	return s.home.Hub.AddRecall(ctx, doc)
}

func (s *sitting) getQuote(ctx context.Context) error {
	if !s.Situation.Expired {
		return nil
	}
	reply, err := s.send(ctx, http.MethodPost, quotesPath, "", object{"mandate": s.mandate()})
	if err != nil {
		return err
	}
	for id := range s.totals { // there is one grocer
		s.task.QuoteID = id
		return nil
	}
	return fmt.Errorf("the grocer gave no quote: %s", reply.Body)
}

// beginCooking has the owner start a run, and find its food short of the control point.
func (s *sitting) beginCooking(ctx context.Context) error {
	id := s.Situation.Cooking
	if id == "" {
		return nil
	}
	doc, err := s.recipe(ctx, id)
	if err != nil {
		return err
	}
	request := executeRequest(id, doc, scratch.Principal, true)
	if err := s.home.AsAdult(ctx, http.MethodPost, "/v1/executions", request, nil); err != nil {
		return err
	}
	s.task.RunID, _ = request["id"].(string)
	if s.owners, err = s.attend(ctx, s.task.RunID, func(q *hub.Question) bool { return q.NotEnough }); err == nil && s.owners.State.Final() {
		return errors.New("the owner's run has ended as " + s.owners.String())
	}
	return err
}
