package views

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/workbench"
)

// The page opens on a pair in which the device and a person both have steps.
const firstPreset, firstRecipe = "multicooker", "tomato-soup"

// ManifestFile is what a build is saved as.
const ManifestFile = "workbench-device.json"

// benchPath has the device first, where its checksum covers a link that is cut short.
func (k *Kitchen) benchPath(build workbench.Build, recipe string) (string, error) {
	code, err := build.Code()
	return k.Paths.Bench + "?device=" + code + "&recipe=" + url.QueryEscape(recipe), err
}

// linkedBuild reads the address. A name that it does not know may be a mangled
// "device", and must not lead to the first preset.
func (k *Kitchen) linkedBuild(form url.Values) (workbench.Build, error) {
	if codes := form["device"]; len(codes) == 1 {
		return k.Bench.Decode(codes[0])
	}
	for name := range form {
		if name != "recipe" && !isTrackingTag(name) {
			return workbench.Build{}, workbench.ErrBadCode
		}
	}
	return k.Bench.Load(firstPreset)
}

// isTrackingTag knows the names that newsletters and social sites add to a link.
func isTrackingTag(name string) bool {
	return strings.HasPrefix(name, "utm_") || slices.Contains([]string{"fbclid", "gclid", "gbraid", "wbraid", "msclkid", "igshid", "mc_cid", "mc_eid"}, name)
}

// BadLink is the page for a link that gives no build. Any other error is returned.
func (k *Kitchen) BadLink(l *Locale, err error) (Page, error) {
	if !errors.Is(err, workbench.ErrBadCode) && !errors.Is(err, workbench.ErrUnknown) {
		return Page{}, err
	}
	return Page{Template: "workbench-stale", Title: l.T("Workbench"), Data: k, Status: badRequest}, nil
}

// Rebuild takes the form, which names every tick, to the short address of its build.
func (k *Kitchen) Rebuild(l *Locale, form url.Values) (Page, error) {
	build, err := k.Bench.Build(form.Get("from"), form["part"]...)
	if preset := form.Get("preset"); preset != "" && err == nil {
		was := build
		if build, err = k.Bench.Load(preset); err == nil {
			build = build.Set(workbench.PersonPresent, was.Has(workbench.PersonPresent)).Set(workbench.Estimates, was.Has(workbench.Estimates))
		}
	}
	if err != nil {
		return k.BadLink(l, err)
	}
	for _, group := range partGroups(k.Bench) {
		switch group.Name {
		case form.Get("all"):
			build = build.With(group.ids()...)
		case form.Get("none"):
			build = build.Without(group.ids()...)
		}
	}
	path, err := k.benchPath(build, form.Get("recipe"))
	return Page{GoTo: path}, err
}

type benchView struct {
	*Kitchen
	Build   workbench.Build
	Code    string
	Presets []Option
	Groups  []groupView
	Recipes []benchRecipe
	// Cookable are the recipes that are accepted and give the device something to do.
	Cookable []benchRecipe
	// Gone is a recipe that the address names and the kitchen does not have. Trial is then nil.
	Gone  string
	Trial *benchTrial
}

// A benchRecipe is a recipe and its dry run on the build.
type benchRecipe struct {
	*Dish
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

// ManifestAddress has the file itself in it, where there is no server to ask.
func (v *benchView) ManifestAddress() (template.URL, error) {
	if v.Paths.Manifest != "" {
		return template.URL(v.Paths.Manifest + "?device=" + v.Code), nil
	}
	manifest, err := v.Build.Manifest()
	if err != nil {
		return "", err
	}
	return template.URL("data:application/json;base64," + base64.StdEncoding.EncodeToString(manifest.Bytes())), nil
}

// Workbench is the page of the build and the recipe that an address names.
func (k *Kitchen) Workbench(ctx context.Context, l *Locale, form url.Values) (Page, error) {
	build, err := k.linkedBuild(form)
	if err != nil {
		return k.BadLink(l, err)
	}
	rig, err := k.rigUp(build)
	if err != nil {
		return Page{}, err
	}
	view := benchView{Kitchen: k, Build: build, Presets: l.presetOptions(k.Bench, build)}
	if view.Code, err = build.Code(); err != nil {
		return Page{}, err
	}
	page := Page{Template: "workbench-device", Title: l.T("Workbench"), Data: &view}
	asked := form.Get("recipe")
	var chosen *Dish
	if i := slices.IndexFunc(k.Dishes, func(d *Dish) bool { return d.Name == cmp.Or(asked, firstRecipe) }); i >= 0 || asked == "" && len(k.Dishes) > 0 {
		chosen = k.Dishes[max(i, 0)]
	} else {
		view.Gone, page.Status = asked, notFound
	}

	var uses []string
	for _, dish := range k.Dishes {
		try := rig.survey
		if dish == chosen {
			try = rig.admit
		}
		plan, err := try(dish)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return Page{}, err
		}
		tried := benchRecipe{dish, plan, workbench.DeviceSteps(plan), dish == chosen}
		if view.Recipes = append(view.Recipes, tried); plan.Refusal == nil && tried.DeviceSteps > 0 {
			view.Cookable = append(view.Cookable, tried)
		}
		if tried.Chosen {
			if view.Trial, err = k.explainTrial(l, build, tried); err != nil {
				return Page{}, err
			}
			uses = view.Trial.uses
		}
	}
	view.Groups = l.groupViews(k.Bench, build, uses)
	return page, nil
}

func (k *Kitchen) explainTrial(l *Locale, build workbench.Build, tried benchRecipe) (t *benchTrial, err error) {
	r := tried.Recipe
	t = &benchTrial{benchRecipe: tried, uses: workbench.Uses(r, tried.Plan), Command: k.dryRunCommand(build, tried.Dish), OwnLimits: len(k.Limits) > 0}
	t.Steps, t.Refused = l.benchSteps(r, tried.Plan)
	t.Unstocked = slices.DeleteFunc(slices.Clone(t.uses), k.Bench.Has)
	if slices.ContainsFunc(t.uses, func(id string) bool { return k.Bench.Has(id) && !build.Has(id) }) {
		if t.Complete, err = k.benchPath(build.With(t.uses...), tried.Name); err != nil {
			return nil, err
		}
	}
	if tried.Plan.Refusal == nil {
		return t, nil
	}
	fixes, err := build.Fixes(r, tried.Plan, func(other workbench.Build) (*execution.Plan, error) {
		rig, err := k.rigUp(other)
		if err != nil {
			return nil, err
		}
		return rig.admit(tried.Dish)
	})
	if err != nil {
		return nil, err
	}
	const most = 5
	for _, part := range fixes[:min(len(fixes), most)] {
		path, err := k.benchPath(build.With(part.ID), tried.Name)
		if err != nil {
			return nil, err
		}
		t.Fixes = append(t.Fixes, benchLink{path, l.partName(part)})
	}
	return t, nil
}

func (k *Kitchen) dryRunCommand(build workbench.Build, dish *Dish) []string {
	name := "RECIPE.cookwala.json"
	if k.IsBundled(dish) {
		name = dish.Name
	}
	command := "cookwala dryrun " + name + " --device " + ManifestFile
	if build.Has(workbench.PersonPresent) {
		command += " --human-present"
	}
	if !build.Has(workbench.Estimates) {
		command += " --no-model"
	}
	if k.AltitudeM != 0 {
		command += fmt.Sprintf(" --altitude %g", k.AltitudeM)
	}
	return strings.Fields(command)
}
