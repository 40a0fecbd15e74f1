package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/workbench"
)

func (c *Console) workbenchPages() []page {
	return []page{
		{pattern: "GET /workbench", who: viewers, serve: c.workbench},
		{pattern: "GET /workbench/build", who: viewers, serve: c.rebuild},
		{pattern: "GET /workbench/manifest", who: viewers, serve: c.downloadBuild},
		{pattern: "GET /workbench/envelope", who: viewers, serve: c.envelope},
		// This changes nothing either, but a trace does not fit in an address.
		{pattern: "POST /workbench/envelope", who: viewers, serve: c.envelope, limit: 8 << 20},
	}
}

var bench = sync.OnceValue(func() *workbench.Bench {
	var presets []workbench.Preset
	for _, entry := range cookbook.Devices().Entries() {
		manifest, _ := device.DecodeCapabilities(entry.Doc) // the files are compiled in, and tests validate each
		presets = append(presets, workbench.Preset{Name: entry.Name, Manifest: manifest})
	}
	return workbench.New(presets...)
})

// The page opens on a pair in which the device and a person both have steps.
const firstPreset, firstRecipe = "multicooker", "tomato-soup"

const manifestFile = "workbench-device.json"

// benchPath has the device first, where its checksum covers a link that is cut short.
func benchPath(build workbench.Build, recipe string) (string, error) {
	code, err := build.Code()
	return "/workbench?device=" + code + "&recipe=" + url.QueryEscape(recipe), err
}

// linkedBuild reads the address. A name that it does not know may be a mangled
// "device", and must not lead to the first preset.
func linkedBuild(v *visit) (workbench.Build, error) {
	if codes := v.Form["device"]; len(codes) == 1 {
		return bench().Decode(codes[0])
	}
	for name := range v.Form {
		if name != "recipe" {
			return workbench.Build{}, workbench.ErrBadCode
		}
	}
	return bench().Load(firstPreset)
}

func badBenchLink(v *visit, err error) error {
	if !errors.Is(err, workbench.ErrBadCode) && !errors.Is(err, workbench.ErrUnknown) {
		return err
	}
	v.status = http.StatusBadRequest
	return v.show("workbench-stale", v.T("Workbench"), nil)
}

// rebuild takes the form, which names every tick, to the short address of its build.
func (*Console) rebuild(v *visit) error {
	build, err := bench().Build(v.FormValue("from"), v.Form["part"]...)
	if preset := v.FormValue("preset"); preset != "" && err == nil {
		was := build
		if build, err = bench().Load(preset); err == nil {
			build = build.Set(workbench.PersonPresent, was.Has(workbench.PersonPresent)).Set(workbench.Estimates, was.Has(workbench.Estimates))
		}
	}
	if err != nil {
		return badBenchLink(v, err)
	}
	for _, group := range partGroups() {
		switch group.Name {
		case v.FormValue("all"):
			build = build.With(group.ids()...)
		case v.FormValue("none"):
			build = build.Without(group.ids()...)
		}
	}
	path, err := benchPath(build, v.FormValue("recipe"))
	if err != nil {
		return err
	}
	return v.goTo(path)
}

func (*Console) downloadBuild(v *visit) error {
	build, err := bench().Decode(v.FormValue("device"))
	if err != nil {
		return badBenchLink(v, err)
	}
	manifest, err := build.Manifest()
	if err != nil {
		return err
	}
	return v.download(manifestFile, "application/json", manifest.Bytes())
}

type benchView struct {
	Build   workbench.Build
	Code    string
	Presets []option
	Groups  []groupView
	Recipes []benchRecipe
	// Cookable are the recipes that are accepted and give the device something to do.
	Cookable []benchRecipe
	// Gone is a recipe that the address names and the hub does not have. Trial is then nil.
	Gone  string
	Trial *benchTrial
}

// A benchRecipe is a recipe and its dry run on the build.
type benchRecipe struct {
	*cookbook.Entry
	Plan        *execution.Plan
	DeviceSteps int
	Chosen      bool
}

// A benchTrial is all that the page says of the chosen recipe.
type benchTrial struct {
	benchRecipe
	Steps []benchStep
	// Refused is the step that the refusal is at, if it is at one.
	Refused *benchStep
	Fixes   []benchLink
	uses    []string
	// Complete leads to the build with all that the recipe uses, unless it has that.
	Complete string
	// Unstocked are the ids that the recipe uses and no part has.
	Unstocked []string
	// Command gives the same plan, if it is also given any OwnLimits of the hub.
	Command   []string
	OwnLimits bool
}

type benchLink struct{ Path, Label string }

func (c *Console) workbench(v *visit) error {
	build, err := linkedBuild(v)
	if err != nil {
		return badBenchLink(v, err)
	}
	shelf, err := c.Hub.Recipes.Shelf(v.Context())
	if err != nil {
		return err
	}
	rig, err := c.rigUp(build)
	if err != nil {
		return err
	}
	view := benchView{Build: build, Presets: v.presetOptions(build)}
	if view.Code, err = build.Code(); err != nil {
		return err
	}
	entries := shelf.Entries()
	chosen, found := shelf.Find(cmp.Or(v.FormValue("recipe"), firstRecipe))
	if !found && v.FormValue("recipe") == "" && len(entries) > 0 {
		chosen = entries[0]
	} else if !found {
		view.Gone, v.status = v.FormValue("recipe"), http.StatusNotFound
	}

	var uses []string
	for _, entry := range entries {
		try := rig.survey
		if entry == chosen {
			try = rig.admit
		}
		plan, err := try(entry)
		if err := cmp.Or(err, v.Context().Err()); err != nil {
			return err
		}
		tried := benchRecipe{entry, plan, workbench.DeviceSteps(plan), entry == chosen}
		if view.Recipes = append(view.Recipes, tried); plan.Refusal == nil && tried.DeviceSteps > 0 {
			view.Cookable = append(view.Cookable, tried)
		}
		if tried.Chosen {
			if view.Trial, err = c.explainTrial(v, build, tried); err != nil {
				return err
			}
			uses = view.Trial.uses
		}
	}
	view.Groups = v.groupViews(build, uses)
	return v.show("workbench-device", v.T("Workbench"), &view)
}

func (c *Console) explainTrial(v *visit, build workbench.Build, tried benchRecipe) (t *benchTrial, err error) {
	r := tried.Recipe()
	t = &benchTrial{benchRecipe: tried, uses: workbench.Uses(r, tried.Plan), Command: c.dryRunCommand(build, tried.Entry), OwnLimits: len(c.Hub.Limits) > 0}
	t.Steps, t.Refused = v.benchSteps(r, tried.Plan)
	t.Unstocked = slices.DeleteFunc(slices.Clone(t.uses), bench().Has)
	if slices.ContainsFunc(t.uses, func(id string) bool { return bench().Has(id) && !build.Has(id) }) {
		if t.Complete, err = benchPath(build.With(t.uses...), tried.Name); err != nil {
			return nil, err
		}
	}
	if tried.Plan.Refusal == nil {
		return t, nil
	}
	fixes, err := build.Fixes(r, tried.Plan, func(other workbench.Build) (*execution.Plan, error) {
		rig, err := c.rigUp(other)
		if err != nil {
			return nil, err
		}
		return rig.admit(tried.Entry)
	})
	if err != nil {
		return nil, err
	}
	const most = 5
	for _, part := range fixes[:min(len(fixes), most)] {
		path, err := benchPath(build.With(part.ID), tried.Name)
		if err != nil {
			return nil, err
		}
		t.Fixes = append(t.Fixes, benchLink{path, v.partName(part)})
	}
	return t, nil
}

func (c *Console) dryRunCommand(build workbench.Build, entry *cookbook.Entry) []string {
	name := "RECIPE.cookwala.json"
	if doc, bundled := cookbook.Recipe(entry.Name); bundled && doc.Hash() == entry.Doc.Hash() {
		name = entry.Name
	}
	command := "cookwala dryrun " + name + " --device " + manifestFile
	if build.Has(workbench.PersonPresent) {
		command += " --human-present"
	}
	if !build.Has(workbench.Estimates) {
		command += " --no-model"
	}
	if c.Hub.AltitudeM != 0 {
		command += fmt.Sprintf(" --altitude %g", c.Hub.AltitudeM)
	}
	return strings.Fields(command)
}
