package console

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
)

func (c *Console) kitchenPages() []page {
	return []page{
		{pattern: "GET /kitchen", who: viewers, serve: c.kitchen},
		{pattern: "GET /kitchen/new/{recipe}", who: viewers, serve: c.newRun},
		{pattern: "POST /kitchen/new/{recipe}", who: cooks, children: true, serve: c.startRun},
		{pattern: "GET /kitchen/runs/{id}", who: viewers, serve: c.run},
		{pattern: "POST /kitchen/runs/{id}/answer", who: cooks, serve: c.answer},
		{pattern: "POST /kitchen/runs/{id}/pause", who: cooks, children: true, serve: c.pause},
		{pattern: "POST /kitchen/runs/{id}/fault", who: cooks, serve: c.injectFault},
		{pattern: "POST /kitchen/presence", who: cooks, serve: c.checkIn},
		{pattern: "POST /kitchen/washed", who: cooks, serve: c.washed},
		{pattern: "POST /kitchen/stop", isStop: true, serve: c.stop},
	}
}

func runPath(id string) string { return "/kitchen/runs/" + url.PathEscape(id) }

// kitchen goes straight on if there is only one thing that it could show.
func (c *Console) kitchen(v *visit) error {
	switch view := c.kitchenView(v); {
	case len(view.Runs) > 1 || view.Devices != nil || v.Form.Has("all"):
		return v.show("kitchen", v.T("The kitchen"), view)
	case view.Runs != nil:
		return v.goTo(runPath(view.Runs[0].ID))
	}
	return v.goTo("/cook")
}

// A runForm is what a person chooses before the kitchen cooks.
type runForm struct {
	Entry    *cookbook.Entry
	Servings float64
	// Typed is set, to what was typed, if the servings are no number above 0.
	Typed               string
	Present, Vulnerable bool
	Blocks              []string
	Blocked             recipe.AllergenSet
	// Device is the id of one of Devices, or empty for any.
	Device  string
	Devices []deviceView
	// Plan is the dry run of those choices, On the device that would cook.
	On        string
	Plan      *execution.Plan
	Simulated bool
	MayCook   bool
	Real      *realDevice
}

func (c *Console) readRunForm(v *visit) (*runForm, error) {
	entry, err := v.recipe(v.PathValue("recipe"))
	if err != nil {
		return nil, err
	}
	f := &runForm{Entry: entry, Servings: entry.Recipe().Yield.Servings, Present: v.FormValue("present") != "", Blocks: v.Form["without"]}
	f.Vulnerable = v.FormValue("vulnerable") != ""
	if servings, ok := v.number("servings"); ok && servings > 0 {
		f.Servings = servings
	} else if f.Typed = v.FormValue("servings"); f.Typed != "" {
		v.status = http.StatusBadRequest
	}
	f.Blocked, f.Device, f.Devices = allergenSet(f.Blocks), v.FormValue("device"), c.deviceViews()
	return f, nil
}

func allergenSet(names []string) (set recipe.AllergenSet) {
	for _, name := range names {
		group, _ := recipe.ParseAllergen(name)
		set |= group
	}
	return set
}

// newRun shows the dry run as if someone were there. Saying so is the person's
// own act, which the start then depends on.
func (c *Console) newRun(v *visit) error {
	f, err := c.readRunForm(v)
	if err != nil {
		return err
	}
	order := c.Hub.Order(f.Entry.Doc, nil)
	order.Servings, order.AllergenBlocks, order.Vulnerable = f.Servings, f.Blocks, f.Vulnerable
	_, alone, err := c.Hub.Preview(v.hear(), order, f.Device)
	if err != nil {
		return err
	}
	order.HumanPresent = true
	hearing := v.hear()
	on, attended, err := c.Hub.Preview(hearing, order, f.Device)
	if err != nil {
		return err
	}
	hearing.Close(attended.Refusal, f.Entry.Recipe())
	f.Plan, f.Simulated, f.MayCook = attended, on.LooksSimulated(), v.is(cooks)
	f.Real, f.On = c.realDevice(on.ID), c.deviceName(on.ID)
	return v.show("kitchen-new", v.DishName(f.Entry.Recipe()).Text, struct {
		*runForm
		NeedsPerson bool
		Steps       []stepView
		House       houseView
		Soil        []soilView
	}{f, alone.Refusal != nil, v.withWashes(v.stepsOf(f.Entry.Recipe(), f.Plan.Steps), f.Plan.Washes), v.houseView(hearing), c.soilViews(v, on.ID)})
}

func (c *Console) startRun(v *visit) error {
	f, err := c.readRunForm(v)
	if err != nil {
		return err
	}
	if f.Typed != "" {
		return c.newRun(v)
	}
	on, err := c.Hub.Device(f.Device)
	if err != nil {
		return err
	}
	if f.Present && !on.Kitchen.Simulated() {
		c.Hub.CheckIn(v.Caller)
	}
	call := v.call()
	device, _ := json.Marshal(f.Device) // it is empty, or a device's id
	request, err := document.Of("request", execution.Request{
		Core: document.CoreVersion, Kind: execution.KindRequest, ID: "run-" + call.Key, IdempotencyKey: call.Key, RequestedBy: "human:console",
		Recipe: f.Entry.Recipe().ID, RecipeHash: v.FormValue("hash"), Servings: f.Servings, AllergenBlocks: f.Blocks,
		Extensions: document.Extensions{
			"x-hub-human-present": document.Raw(strconv.FormatBool(f.Present)),
			"x-hub-device":        device,
			"x-hub-vulnerable":    document.Raw(strconv.FormatBool(f.Vulnerable)),
		},
	})
	if err != nil {
		return denial.Errorf(denial.Invalid, "the form holds text that is not UTF-8")
	}
	started, err := c.Hub.Start(v.Context(), call, request)
	// After Back, the form may be sent again with other choices. Its first run stands.
	if denial.Is(err, denial.KeyReused) {
		return v.goTo(runPath("run-" + call.Key))
	} else if err != nil {
		return err
	}
	return v.goTo(runPath(started.ID))
}

// backToRun shows the run as it is now. If it has moved on since the form was
// made, that is all the person needs to see.
func backToRun(v *visit, err error) error {
	if err != nil && !denial.Is(err, denial.Stale) && !denial.Is(err, denial.Conflict) && !denial.Is(err, denial.KeyReused) {
		return err
	}
	return v.goTo(runPath(v.PathValue("id")))
}

// answer is keyed by the question, so that a second tap cannot answer the next one.
func (c *Console) answer(v *visit) error {
	id, said := v.PathValue("id"), v.FormValue("answer")
	seq, err := strconv.Atoi(v.FormValue("seq"))
	if err != nil || said != "yes" && said != "no" {
		return denial.Errorf(denial.Invalid, "the form has no answer")
	}
	readings, numbers := v.readings()
	if numbers || said == "no" {
		_, err = c.Hub.Resume(v.Context(), hub.Call{Caller: v.Caller, Key: "answer " + id + " " + strconv.Itoa(seq)}, id, seq, said == "yes", readings...)
	}
	if denial.Is(err, denial.Forbidden) {
		return errOutranked
	}
	if !numbers && said == "yes" || denial.Is(err, denial.Invalid) {
		return v.goTo(runPath(id) + "?bad-reading=" + strconv.Itoa(seq))
	}
	return backToRun(v, err)
}

func (c *Console) pause(v *visit) error {
	id := v.PathValue("id")
	_, err := c.Hub.Pause(v.Context(), hub.Call{Caller: v.Caller, Key: "pause " + id + " " + v.FormValue("seq")}, id)
	return backToRun(v, err)
}

func (c *Console) injectFault(v *visit) error {
	_, err := c.Hub.InjectFault(v.Context(), v.PathValue("id"), v.FormValue("fault"))
	return backToRun(v, err)
}

// stop acts first, and only then looks at who asked.
func (c *Console) stop(v *visit) error {
	stopped, wasCooking := c.Hub.StopAll(v.Context())
	if c.identify(v) == nil && v.Role != "" && wasCooking {
		if status, _ := stopped.Decode(); status.Meal != "" {
			return v.goTo(mealPath(status.Meal))
		}
		return v.goTo(runPath(stopped.ID))
	}
	return v.show("kitchen-stopped", v.T("Stopped"), wasCooking)
}
