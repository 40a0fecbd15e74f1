package console_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/html"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cli"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// attrsUnder lists the values of an attribute on and inside the element with an id.
func (p *shown) attrsUnder(id, name string) (values []string) {
	root := p.withID(id)
	for _, n := range append([]*html.Node{root}, slices.Collect(root.Descendants())...) {
		if value, ok := attr(n, name); ok {
			values = append(values, value)
		}
	}
	return values
}

func (p *shown) withID(id string) *html.Node {
	p.s.Helper()
	for n := range p.root.Descendants() {
		if own, _ := attr(n, "id"); own == id {
			return n
		}
	}
	p.s.Fatalf("%s has no #%s: %s", p.path, id, p.text)
	return nil
}

func TestBuildingADevice(t *testing.T) {
	s := newSite(t)
	s.get("/workbench").is(200).says("Accepted. The device does", "By sensor (Liquid temperature)")
	s.get("/workbench?recipe=roast-chicken").press("Probe oven").says("Control point: Core temperature: at least 74 °C", "· By sensor", "declares no vessels")

	p := s.get("/workbench?recipe=vegetable-pakora").press("Plain hob").is(200).
		says("Refused at step", "Deep-fry", "no way to check", "use a device with cw.sense.oil_temp")
	if !strings.HasPrefix(p.path, "/workbench?device=plain-hob.") || len(p.path) > 100 {
		t.Errorf("the address is %s", p.path)
	}
	if textOf(p.withID("uses-cw.sense.oil_temp")) == "" || textOf(p.withID("uses-cw.op.bake")) != "" {
		t.Error("the wrong parts are marked as used")
	}
	fixed := s.get(p.attrsUnder("trial", "href")[0]).says("Accepted", "By sensor (Oil temperature)")
	cookable := fixed.attrsUnder("cookable", "href")
	fixed.says(fmt.Sprintf("Recipes it could cook: %d of 12", len(cookable)))
	for _, link := range cookable {
		s.get(link).says("Accepted. The device does")
	}

	p = p.press("Nothing").says("a person does every step", "could cook: 0 of 12", "None yet")
	s.get(p.attrsUnder("complete", "href")[0]).says("Accepted. The device does").lacks("Tick all that it uses")
	p = p.press("Check again", "all=op-heat").says("Refused at step")
	p.press("Check again", "none=op-heat").says("a person does every step")
	p.press("Check again", "part=estimates").says("Refused at step 1", "nobody is there", "--device workbench-device.json").lacks("json --human-present")
}

func TestABadLinkGivesNoDevice(t *testing.T) {
	s := newSite(t)
	link := s.get("/workbench").press("Probe oven").path
	device, _, _ := strings.Cut(link, "&")
	for _, bad := range []string{
		device[:len(device)-1], "/workbench?device=", "/workbench?devi", strings.Replace(link, "probe-oven", "plain-hob", 1), strings.Replace(link, "=", "%3D", 1),
		device + "&device=x", "/workbench?device=" + url.QueryEscape(hostile), "/workbench/manifest", "/workbench/build?from=toaster",
		"/workbench/build?from=nothing&part=cw.op.legacy_step",
	} {
		s.get(bad).is(400).says("does not give a device").lacks("Dry run")
	}
	s.get(device+"&recipe="+url.QueryEscape(hostile)).is(404).says("does not have the recipe", hostile, "Roast chicken")

	s.save(hostileRecipe(t, "tomato-soup"))
	s.post("/sign-in", "secret="+s.token(access.Viewer, ""))
	s.get(device+"&recipe=hostile").is(200).says(hostile, "dryrun RECIPE.cookwala.json")
}

func TestTheManifestPlansAsThePageDoes(t *testing.T) {
	s := newSite(t, func(s *site) { s.hubConfig.AltitudeM = 300 })
	published := standardtest.Schema(t, "capabilities.schema.json")
	t.Chdir(t.TempDir())
	t.Setenv("COOKWALA_DATA", "data")
	t.Setenv("COOKWALA_CONFIG", os.DevNull)
	run := func(command string) (code int, output []byte) {
		var out bytes.Buffer
		return cli.Run(t.Context(), strings.Fields(command)[1:], nil, &out, t.Output()), out.Bytes()
	}
	start := s.get("/workbench")
	parts := slices.DeleteFunc(start.attrsUnder("build", "value"), func(v string) bool {
		return !strings.Contains(start.html, `name="part" value="`+v+`"`)
	})
	presets, recipes := append(cookbook.DeviceNames(), "nothing"), cookbook.RecipeNames()
	chance, verdicts := rand.New(rand.NewPCG(5, 5)), map[execution.RefusalReason]int{}
	for n := range 60 {
		form := url.Values{"from": {presets[n%len(presets)]}, "recipe": {recipes[n%len(recipes)]}}
		for share, i := min(float64(n)/50, 1), 0; i < len(parts); i++ {
			if chance.Float64() < share {
				form.Add("part", parts[i])
			}
		}
		p := s.get("/workbench/build?" + form.Encode()).is(200)
		manifest := []byte(s.get(p.attrsUnder("manifest", "href")[0]).is(200).html)
		s.must(published(manifest))
		s.must(os.WriteFile("workbench-device.json", manifest, 0o600))
		if code, out := run("cookwala validate workbench-device.json"); code != 0 {
			t.Fatalf("%s: %s", p.path, out)
		}

		var plan execution.Plan
		_, out := run(textOf(p.withID("command")))
		s.must(json.Unmarshal(out, &plan))
		var want []string
		for _, step := range plan.Steps {
			want = append(want, fmt.Sprint(step.Node, " ", step.By, " ", step.VerifiedBy, " ", step.Rung))
		}
		if got := p.attrsUnder("steps", "data-step"); !slices.Equal(got, want) {
			t.Errorf("%s shows %q, and the command gives %q", p.path, got, want)
		}
		for _, warning := range plan.Warnings {
			p.says(warning.Message)
		}
		if plan.Refusal == nil {
			p.says("Accepted")
			verdicts[""]++
		} else {
			p.says(plan.Refusal.Detail, plan.Remedy).lacks("Accepted")
			verdicts[plan.Refusal.Reason]++
		}
	}
	if len(verdicts) < 4 {
		t.Errorf("the verdicts were only %v", verdicts)
	}
}

func TestOnlyWhatAdmissionAcceptsIsCounted(t *testing.T) {
	s := newSite(t)
	oats, _ := cookbook.Recipe("steel-cut-oats")
	endless, err := oats.Edit(map[string]document.Raw{"/id": []byte(`"endless"`), "/process/nodes/0/until": []byte(`{"minTime": "P15D"}`)})
	s.must(err)
	s.save(endless.Bytes())
	p := s.get("/workbench").press("Kitchen robot").says("could cook: 12 of 13")
	p.press("Check again", "recipe=endless").says("Refused", "14 days", "could cook: 12 of 13")
}
