package cli

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// A kitchenRig is a working folder with our example kitchen in it, at six in the morning.
type kitchenRig struct{ *remoteRig }

// newKitchenRig starts a hub if it is given flags for one. Otherwise no command
// has a reason to call one.
func newKitchenRig(t *testing.T, hubFlags ...string) kitchenRig {
	examples := os.DirFS(filepath.Join(standardtest.ModuleRoot(t), "examples", "kitchen"))
	r := kitchenRig{&remoteRig{T: t}}
	if hubFlags != nil {
		r.remoteRig = newRemoteRig(t, hubFlags...)
	} else {
		t.Chdir(t.TempDir())
		t.Setenv("COOKWALA_DATA", "data")
	}
	r.check(os.CopyFS(".", examples))
	return r
}

const sixInTheMorning = " --now 2026-11-03T06:00:00+02:00"

func (r kitchenRig) do(code int, line string, patterns ...string) string {
	r.Helper()
	return r.run(code, "production "+line+sixInTheMorning, patterns...)
}

func (r kitchenRig) stored(id string) (run fleet.ProductionRun) {
	r.check(json.Unmarshal([]byte(r.do(0, "show --json "+id)), &run))
	return run
}

func (r kitchenRig) edit(from, to string, replacements ...string) {
	data, err := os.ReadFile(from)
	r.check(err)
	r.check(os.WriteFile(to, []byte(strings.NewReplacer(replacements...).Replace(string(data))), 0o600))
}

func TestProductionPlansWithoutAStore(t *testing.T) {
	examples := standardtest.Path(t, "examples")
	files := fmt.Sprintf(" %[1]s/fleet/kitchen-disaster.json %[1]s/lentil-soup.cookwala.json %[1]s/rice-vermicelli.cookwala.json", examples)
	r := newKitchenRig(t)
	r.do(0, "plan --meals 650 --by 13:00 -o run.json"+files, `served Tue 3 Nov 2026 13:00`, `st-kettle-2 +cook`)
	r.run(0, "validate run.json", "valid production-run")
	r.run(0, "production check run.json"+files, "fits")
	r.do(1, "plan --meals 2000 --by 13:00"+files, `The most that can is \d{3}\.`, `more meals an hour`, `Hot holding for \d+ more`)
	r.do(1, "plan --meals 650 --by 13:00 --block-allergen milk"+files, "blocks milk")
	r.do(1, "plan --meals 650 --by 13:00 north-hall.json tomato-soup", "at most 8 servings, by its yield.scaling")
	r.do(0, "plan --meals 650 --by 13:00 north-hall.json split-pea-stew.cookwala.json", "650 meals")
	r.do(1, "plan --meals 6 --by 13:00 --purpose fun north-hall.json tomato-soup", "/purpose")
	r.do(1, "plan --meals 6 --by 13:00 north-hall tomato-soup", "neither a file nor a stored kitchen")
	r.do(2, "plan --meals 6 --by noon north-hall.json tomato-soup", "write 13:00")
	r.do(2, "plan --by 13:00 north-hall.json tomato-soup", "give --meals")
	if _, err := os.Stat("data"); err == nil {
		t.Error("planning made a data folder")
	}

	r.edit("run.json", "bad.json", `"st-pack-1"`, `"st-pack-9"`, `"n7"`, `"n77"`, `"state"`, `"allergenBlocks": ["milk"], "ccps": [
		{"id": "held", "kind": "hot_hold_temp", "limit": 60, "unit": "degC", "observed": 61, "pass": true}], "state"`)
	r.run(1, "production check bad.json"+files, `^bad.json:\d+.*no station st-pack-9`, `no step "n77"`, "blocks milk", "limit at 63")
}

func TestProductionRunFromPlanToDistribution(t *testing.T) {
	published := standardtest.Schema(t, "fleet.schema.json#/$defs/ProductionRun")
	r := newKitchenRig(t)
	r.do(0, "add north-hall.json split-pea-stew.cookwala.json")
	r.do(0, "plan north-hall split-pea-stew --meals 300 --by 13:00 --id lunch --block-allergen peanuts --save", "2 × 150")
	r.do(1, "record lunch cook_core_temp --batch 1 --observed 80", "start it first")
	r.do(0, "start lunch")
	r.do(1, "finish lunch --served 300", "only 0 meals are cleared", "batch 1: cook_core_temp is not recorded")

	r.do(1, "record lunch cook_core_temp --batch 3 --observed 80", `split-pea-stew \(1 to 2\)`)
	r.do(1, "record lunch cook_core_temp --batch 1 --observed 165", "Fahrenheit")
	r.do(1, "record lunch cook_core_temp --batch 1 --observed 80 --method not_measured", "only if it was measured")
	r.do(1, "record lunch cook_core_temp --batch 1 --observed 60 --action call:01001234567", "phone")
	r.do(0, "record lunch cook_core_temp --batch 1 --observed 75", `passed \(limit: 75 °C`)
	r.do(0, "record lunch cook_core_temp --batch 2 --observed 90")
	r.do(0, "record lunch hot_hold_temp --batch 1 --observed 63", "^0 of 300")
	r.do(0, "record lunch allergen_segregation --observed yes", "^150 of 300")

	// The kitchen's own 63 holds, and a better reading does not undo a failure.
	r.do(1, "record lunch hot_hold_temp --batch 2 --observed 61", "needs a corrective action")
	r.do(0, "record lunch hot_hold_temp --batch 2 --observed 70", "needs a corrective action", "^150 of")
	r.do(0, "record lunch hot_hold_temp --batch 2 --action reheated", "needs a reheat_core_temp")
	r.do(1, "finish lunch --served 151", "only 150 meals are cleared")
	r.do(0, "record lunch reheat_core_temp --batch 2 --observed 76", "^300 of 300")
	r.do(1, "finish lunch --served 301", "only 300")
	r.do(1, "finish lunch --served 280 --cost-food 12,5EGP")

	var finishes sync.WaitGroup
	for range 4 {
		finishes.Go(func() {
			line := "production finish lunch --served 280 --people 7 --kg-rescued 40 --cost-food 900.50EGP" + sixInTheMorning
			if code := Run(t.Context(), strings.Fields(line), nil, io.Discard, t.Output()); code != 0 {
				t.Errorf("finishing: exit code %d", code)
			}
		})
	}
	finishes.Wait()
	r.do(0, "show lunch", "Served 280 of 300 meals produced, with 1 failed", `61, 70 +corrected`)
	r.do(1, "finish lunch --served 270", "is completed")
	r.do(1, "abort lunch", "is completed")
	r.do(0, "list --json", `"leases": \[\]`)
	if err := published([]byte(r.do(0, "show lunch --json"))); err != nil {
		t.Error(err)
	}

	program, err := app.OpenRescue(t.Context(), app.RescueConfig{Data: "data"})
	r.check(err)
	defer program.Close()
	r.check(program.View(t.Context(), func(v *rescue.View) error {
		served, err := rescue.All[humanitarian.Distribution](v, rescue.Query{})
		if len(served) != 1 {
			t.Fatalf("%d distributions: %v", len(served), err)
		}
		d := served[0]
		got := fmt.Sprintln(d.ID, d.Org, d.Date, d.Meals, d.People.Total, *d.KgRescuedUsed, *d.Cost.Food, d.Menu.Recipes, d.SafetyIncidents)
		if want := "di-lunch org:example.north-hall 2026-11-03 280 <10 40 {900.50 EGP} [split-pea-stew] <nil>\n"; got != want {
			t.Errorf("got %swant %s", got, want)
		}
		return nil
	}))
}

func TestProductionFoodThatCooledTooSlowlyIsNeverServed(t *testing.T) {
	r := newKitchenRig(t)
	r.do(0, "plan north-hall.json chicken-stock --meals 8 --by 19:00 --id stock --save")
	r.do(0, "start stock")
	r.do(1, "record stock cook_core_temp --batch 1 --observed 73 --action simmered-longer", "limit: 74")
	r.do(0, "record stock cook_core_temp --batch 1 --observed 90")
	r.do(0, "record stock cooling_stage_2 --batch 1 --observed 240")
	r.do(0, "record stock chilled_storage_temp --batch 1 --observed 5")
	r.do(1, "record stock cooling_stage_1 --batch 1 --observed 121 --action iced")
	r.do(0, "record stock cooling_stage_1 --batch 1 --observed 90", "cannot be undone")
	r.do(1, "finish stock --served 8", "cooling_stage_1 failed")
	r.do(0, "abort stock")
	if o := r.stored("stock").Outcome; *o.CCPFailures != 2 || *o.MealsServed != 0 || o.Distribution != "" {
		t.Errorf("%+v", o)
	}
}

func TestProductionSlowCoolingIsHarmlessOnlyToLeftovers(t *testing.T) {
	r := newKitchenRig(t)
	for id, by := range map[string]string{"leftovers": "13:00", "reheated": "17:00"} {
		r.do(0, "plan north-hall.json split-pea-stew.cookwala.json --meals 100 --save --id "+id+" --by "+by)
		r.do(0, "start "+id)
		r.do(0, "record "+id+" cook_core_temp --batch 1 --observed 90")
		r.do(0, "record "+id+" hot_hold_temp --batch 1 --observed 70")
		r.do(1, "record "+id+" cooling_stage_1 --batch 1 --observed 400 --action left-out")
	}
	r.do(0, "finish leftovers --served 80")
	r.do(0, "record reheated reheat_core_temp --batch 1 --observed 80")
	r.do(1, "finish reheated --served 80", "cooling_stage_1 failed")
}

func TestProductionKeepsToTheGroupsThatItsOrganizationFeeds(t *testing.T) {
	r := newKitchenRig(t)
	const plan = "plan north-hall.json split-pea-stew.cookwala.json --meals 100 "
	r.do(0, plan+"--by 17:00 --id filed -o run.json")
	r.run(0, "rescue org add org:example.north-hall --role school --audience children")
	r.do(0, plan+"--by 13:00 --id lunch --audience pregnant --save")
	r.do(0, "add run.json")
	for id, want := range map[string]string{"lunch": `["children","pregnant"]`, "filed": `["children"]`} {
		if got := strings.Join(strings.Fields(string(r.stored(id).Extensions["x-rescue-audiences"])), ""); got != want {
			t.Errorf("%s is for %s, want %s", id, got, want)
		}
	}
}

func TestProductionLeases(t *testing.T) {
	r := newKitchenRig(t)
	r.do(0, "add north-hall.json split-pea-stew.cookwala.json")
	first := r.do(0, "lease north-hall hob-1 --holder cook --from 08:00 --to 10:00")
	r.do(1, "lease north-hall hob-1 --holder robot:one --from 09:00 --to 11:00", "leased to cook from")
	r.do(0, "lease north-hall hob-1 --holder robot:one --from 10:00 --to 11:00")
	r.do(1, "lease north-hall hob-9 --holder cook --to 11:00", "no station hob-9")
	r.do(1, "lease north-hall oven-1 --holder somebody --to 11:00", "never a person's name")
	r.edit("north-hall.json", "smaller.json", "hob-1", "hob-2")
	r.do(1, "add smaller.json", "hob-1 is leased")
	r.do(0, "release "+first[strings.Index(first, "(")+1:strings.Index(first, ")")])
	r.do(0, "lease north-hall hob-1 --holder robot:two --from 08:00 --to 10:00")

	// Each command opens the database for itself, as another process would.
	for _, line := range []string{
		"lease north-hall oven-1 --holder robot:r%d --from 08:00 --to 10:00",
		"plan north-hall split-pea-stew --meals 300 --by 13:00 --save --id run-%d",
	} {
		var won atomic.Int32
		var racers sync.WaitGroup
		for i := range 8 {
			racers.Go(func() {
				if Run(t.Context(), strings.Fields("production "+fmt.Sprintf(line, i)+sixInTheMorning), nil, io.Discard, io.Discard) == 0 {
					won.Add(1)
				}
			})
		}
		if racers.Wait(); won.Load() != 1 {
			t.Errorf("%s: %d won", line, won.Load())
		}
	}
	r.do(1, "plan north-hall split-pea-stew --meals 300 --by 13:00", "leased to others: .*warmer until 14:00")
}

func TestProductionAddsARunThatWasPlannedElsewhere(t *testing.T) {
	r := newKitchenRig(t)
	r.do(0, "plan north-hall.json split-pea-stew.cookwala.json --meals 300 --by 13:00 --id lunch -o run.json")
	r.do(1, "add north-hall.json run.json", `^run.json:\d+.*add that revision first`)
	r.do(0, "list", "no kitchens yet")
	r.do(0, "add north-hall.json split-pea-stew.cookwala.json run.json")
	r.edit("run.json", "twin.json", `"lunch"`, `"twin"`)
	r.do(1, "add twin.json", "is leased to")
	r.do(0, "abort lunch --reason no-gas")
	r.do(0, "add twin.json")
	r.do(0, "list", `^twin .* 300 +planned`, `^lunch .*aborted`)
}

// overhearStarts points the commands at a proxy for the rig's hub, and returns
// each request to cook, without its white space.
func (r kitchenRig) overhearStarts() <-chan string {
	target, err := url.Parse(r.url)
	r.check(err)
	starts := make(chan string, 10)
	proxy := httptest.NewServer(&httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(p *httputil.ProxyRequest) {
		if p.SetURL(target); p.In.Method == http.MethodPost && p.In.URL.Path == "/v1/executions" {
			body, _ := io.ReadAll(p.In.Body) // a part of it fails the test
			p.Out.Body = io.NopCloser(bytes.NewReader(body))
			starts <- strings.Join(strings.Fields(string(body)), "")
		}
	}})
	r.Cleanup(proxy.Close)
	r.Setenv("COOKWALA_HUB", proxy.URL)
	return starts
}

func TestProductionBatchesOnADevice(t *testing.T) {
	r := newKitchenRig(t, "--speed", "2000")
	starts := r.overhearStarts()
	r.edit("north-hall.json", "cell.json", `"kind": "hob"`, `"kind": "robot_cell", "devices": ["robot:kitchen-robot"]`, `"kettle"`, `"wash"`)
	r.do(0, "plan cell.json steel-cut-oats --meals 8 --batch 4 --by 13:00 --id oats --block-allergen peanuts --save", `hob-1 +robot:kitchen-robot +steel-cut-oats batch 2`)
	r.do(1, "cook oats --batch 1", "start it first")
	r.do(0, "start oats")
	r.do(0, "record oats allergen_segregation --observed yes")
	r.do(0, "record oats cook_core_temp --batch 1 --observed 90")
	r.do(0, "record oats hot_hold_temp --batch 1 --observed 70", "^0 of 8")
	r.do(0, "cook oats --batch 1 --human-present --follow", "completed")
	r.do(0, "cook oats --batch 1 --human-present", "completed")
	r.do(1, "finish oats --served 8", "only 4 meals", "batch 2: its device has not cooked it")

	run := r.stored("oats")
	if len(run.Executions) != 1 {
		t.Fatalf("%+v", run.Executions)
	}
	hub, err := client.New(r.url)
	r.check(err)
	log, err := hub.LogDocument(t.Context(), run.Executions[0].ID)
	r.check(err)
	if e := run.Executions[0]; e.LogHash != log.Hash() || e.Outcome != "served" || !strings.Contains(string(log.Bytes()), run.Recipes[0].RecipeHash) {
		t.Errorf("%+v for the log %s", e, log.Bytes())
	}
	if asked := <-starts; !strings.Contains(asked, `"allergenBlocks":["peanuts"]`) || !strings.Contains(asked, run.Recipes[0].RecipeHash) || len(starts) > 0 {
		t.Errorf("the hub was asked %s, and %d times more", asked, len(starts))
	}
	r.do(0, "finish oats --served 4", "Served 4 of 4")
}

func TestProductionAbortStopsItsDevice(t *testing.T) {
	r := newKitchenRig(t, "--speed", "1")
	r.edit("north-hall.json", "cell.json", `"kind": "hob"`, `"kind": "robot_cell", "devices": ["robot:kitchen-robot"]`, `"kettle"`, `"wash"`)
	r.do(0, "plan cell.json steel-cut-oats --meals 8 --batch 4 --by 13:00 --id oats --save")
	r.do(0, "start oats")
	r.do(0, "cook oats --batch 1 --human-present")
	r.do(1, "cook oats --batch 2 --human-present", "busy")
	r.do(1, "finish oats --served 4", "not known to have ended")
	r.do(0, "abort oats")
	r.await(r.stored("oats").Executions[0].ID, "stopped")
}
