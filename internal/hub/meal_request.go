package hub

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Menu is several dishes that are to be ready together.
type Menu struct {
	Dishes []Dish `json:"dishes" minItems:"1"`
	// ServeBy is as soon as may be if left out.
	ServeBy   document.Timestamp `json:"serveBy,omitzero"`
	PowerCapW *float64           `json:"powerCapW,omitzero" exclusiveMinimum:"0"`
	// People is how many stay within reach, and can be given steps.
	People int `json:"people,omitzero" minimum:"0"`
	// Devices are the ids of those to use, if not all that can take steps.
	Devices        []string            `json:"devices,omitzero"`
	AllergenBlocks []string            `json:"allergenBlocks,omitzero"`
	Vulnerable     bool                `json:"vulnerable,omitzero"`
	Extensions     document.Extensions `json:",embed"`
}

// A Dish is one recipe of a menu.
type Dish struct {
	Recipe string `json:"recipe"`
	// RecipeHash may be left out of a plan, and not of a start.
	RecipeHash string              `json:"recipeHash,omitzero"`
	Servings   *float64            `json:"servings,omitzero" exclusiveMinimum:"0"`
	Extensions document.Extensions `json:",embed"`
}

// A MealRequest asks for a menu to be cooked.
type MealRequest struct {
	ID          string       `json:"id"`
	RequestedBy string       `json:"requestedBy"`
	Mandate     document.Raw `json:"mandate,omitzero" type:"object"`
	Menu
}

// DishID is that of the execution of a meal's dish, given its index.
func DishID(mealID string, dish int) string { return fmt.Sprintf("%s.%d", mealID, dish+1) }

func (m *Menu) check() (serveBy time.Time, err error) {
	switch {
	case len(m.Dishes) == 0 || len(m.Dishes) > meal.MostDishes:
		return serveBy, denial.Errorf(denial.Invalid, "/dishes has to list from 1 to %d", meal.MostDishes)
	case m.People < 0 || m.People > meal.MostPeople:
		return serveBy, denial.Errorf(denial.Invalid, "/people has to be from 0 to %d", meal.MostPeople)
	case m.PowerCapW != nil && !(*m.PowerCapW > 0):
		return serveBy, denial.Errorf(denial.Invalid, "/powerCapW has to be above 0; leave it out for no cap")
	}
	if err := checkKnown("", m.Extensions); err != nil {
		return serveBy, err
	}
	for i, dish := range m.Dishes {
		if err := checkKnown(fmt.Sprint("/dishes/", i), dish.Extensions); err != nil {
			return serveBy, err
		}
		if dish.Servings != nil && !(*dish.Servings > 0) {
			return serveBy, denial.Errorf(denial.Invalid, "/dishes/%d/servings has to be above 0; leave it out for the recipe's yield", i)
		}
	}
	if m.ServeBy != "" {
		if serveBy, err = m.ServeBy.Value(); err != nil {
			return serveBy, denial.Errorf(denial.Invalid, "/serveBy has to be a time such as 2026-10-04T19:00:00+02:00")
		}
	}
	return serveBy, nil
}

// checkKnown keeps a misspelt cap or allergen block from passing for none.
func checkKnown(at string, others document.Extensions) error {
	for _, name := range slices.Sorted(maps.Keys(others)) {
		if !strings.HasPrefix(name, "x-") || strings.HasPrefix(name, "x-hub-") {
			return denial.Errorf(denial.Invalid, "%s/%.80s is not a member that a meal has; /v1/openapi.json lists them", at, name)
		}
	}
	return nil
}

func (m *Menu) request(dish int) execution.Request {
	d := m.Dishes[dish]
	return execution.Request{Recipe: d.Recipe, RecipeHash: d.RecipeHash, Servings: *cmp.Or(d.Servings, new(0.0)), AllergenBlocks: m.AllergenBlocks}
}

// requests reads each dish as the ExecuteRequest that it stands for, so that it
// is held to the same rules.
func (m *MealRequest) requests() (requests []*request, err error) {
	if _, err := m.check(); err != nil {
		return nil, err
	}
	if m.ID == "" || m.RequestedBy == "" {
		return nil, denial.Errorf(denial.Invalid, `a meal needs an "id" and a "requestedBy"`)
	}
	for i := range m.Dishes {
		r := m.request(i)
		r.Core, r.Kind, r.ID, r.RequestedBy, r.IdempotencyKey = document.CoreVersion, execution.KindRequest, DishID(m.ID, i), m.RequestedBy, "of the meal"
		doc, err := document.Of(fmt.Sprint("dish ", i+1), struct {
			execution.Request
			Mandate    document.Raw `json:"mandate,omitzero"`
			Vulnerable bool         `json:"x-hub-vulnerable"`
		}{r, m.Mandate, m.Vulnerable})
		if err != nil {
			return nil, denial.Errorf(denial.Invalid, "%v", err)
		}
		req, err := readRequest(doc)
		if err != nil {
			return nil, err
		}
		requests = append(requests, req)
	}
	return requests, nil
}

// PlanMeal schedules a menu over the hub's devices as if they were free, and
// starts nothing. Like any dry run, it takes the caller's word for who is there.
func (h *Hub) PlanMeal(ctx context.Context, hearing Hearing, menu *Menu) (*meal.Schedule, error) {
	var requests []*request
	for i := range menu.Dishes {
		requests = append(requests, &request{Request: menu.request(i), vulnerable: menu.Vulnerable})
	}
	schedule, _, err := h.schedule(ctx, Call{}, hearing, menu, requests, false)
	return schedule, err
}

// schedule returns the devices that it is over, unless it is refused. For a start
// it gives nothing to an appliance that is not ready.
func (h *Hub) schedule(ctx context.Context, call Call, hearing Hearing, menu *Menu, requests []*request, starting bool) (*meal.Schedule, []*station, error) {
	serveBy, err := menu.check()
	if err != nil {
		return nil, nil, err
	}
	stations, refusal := h.stationsFor(menu.Devices)
	if refusal != nil {
		return refusedMeal(refusal, ""), nil, nil
	}
	asked := meal.Request{People: menu.People, PowerCapW: *cmp.Or(menu.PowerCapW, new(0.0)), ServeBy: serveBy}
	for _, s := range stations {
		_, handless := s.Status()
		asked.Devices = append(asked.Devices, meal.Device{ID: s.ID, Manifest: s.Manifest, Prepare: func(o *cook.Order) {
			if o.Handless, o.Soil = handless, s.rack(); handless && starting {
				o.Rules = append(o.Rules, s.checkReady)
			}
			h.oversee(s, o)
		}})
	}
	now := h.Now().Truncate(time.Millisecond)
	for _, req := range requests {
		order, refusal, err := h.orderFor(ctx, call, req)
		if err != nil {
			return nil, nil, err
		} else if refusal != nil {
			return refusedMeal(refusal, document.Clip(req.Recipe, longestReference)), nil, nil
		}
		order.Now = now
		asked.Dishes = append(asked.Dishes, order)
	}
	schedule, err := hearing.Plan(asked)
	if err != nil {
		return nil, nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	schedule.Remedy = strings.ReplaceAll(schedule.Remedy, "(--human-present)", `(give "people")`)
	return schedule, stations, nil
}

// stationsFor leaves out executors, which take only whole recipes.
func (h *Hub) stationsFor(ids []string) (stations []*station, refusal *execution.Plan) {
	for _, id := range ids {
		switch s := h.station(id); {
		case s == nil:
			return nil, cook.Refuse(execution.MissingCapability, fmt.Sprintf("this hub drives no device %.200q", id), "leave devices out, or name some of "+h.deviceIDs())
		case !s.takesSteps():
			return nil, cook.Refuse(execution.MissingCapability, id+" cooks whole recipes by itself, and cannot be given steps", "start its dish as a run of its own")
		case s.Kitchen.Simulated() != h.station(ids[0]).Kitchen.Simulated():
			return nil, cook.Refuse(execution.MissingCapability, "a simulation cannot share a meal with a real device", "name only one sort in devices")
		case !slices.Contains(stations, s):
			stations = append(stations, s)
		}
	}
	if len(ids) == 0 {
		stations = slices.DeleteFunc(h.candidates(""), func(s *station) bool { return !s.takesSteps() })
	}
	if len(stations) == 0 {
		return nil, cook.Refuse(execution.MissingCapability, "this hub's devices cook whole recipes by themselves, and cannot be given steps", "start each dish as a run of its own")
	}
	return stations, nil
}

func (s *station) takesSteps() bool {
	_, isAppliance := s.Status()
	return s.executor() == nil && (isAppliance || s.Kitchen.Simulated())
}

func refusedMeal(refusal *execution.Plan, recipe string) *meal.Schedule {
	return &meal.Schedule{State: execution.Refused, Refusal: refusal.Refusal, Remedy: refusal.Remedy, RefusedRecipe: recipe}
}
