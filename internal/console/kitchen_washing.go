package console

import (
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/recipe"
)

// A soilView is what is waiting to be washed on a device that is not cooking.
type soilView struct {
	// Name is set only if the hub has several devices.
	Device, Name string
	Lines        []soilLine
	MayWash      bool
	Back         string
}

type soilLine struct{ Kind, With string }

// soilViews is for one device, or for all if the id is empty.
func (c *Console) soilViews(v *visit, id string) (views []soilView) {
	health := c.Hub.DeviceHealth()
	for i, soil := range c.Hub.Soil() {
		if len(soil.Soiled) == 0 || health[i].Busy || id != "" && id != soil.Device {
			continue
		}
		view := soilView{Device: soil.Device, MayWash: v.is(cooks), Back: v.URL.RequestURI()}
		if len(health) > 1 {
			view.Name = c.deviceName(soil.Device)
		}
		for _, soiled := range soil.Soiled {
			view.Lines = append(view.Lines, soilLine{v.Named(utensilNames, soiled.Class), v.soilNames(soiled.With)})
		}
		views = append(views, view)
	}
	return views
}

func (c *Console) washed(v *visit) error {
	if err := c.Hub.Washed(v.Context(), v.FormValue("device")); err != nil {
		return err
	}
	return v.goTo(v.FormValue("back"))
}

// withWashes puts each before its step.
func (l *locale) withWashes(steps []stepView, washes []execution.Wash) []stepView {
	for _, w := range washes {
		var kinds []string
		for _, tool := range w.Tools {
			if kind := l.Named(utensilNames, wash.KindOf(tool.Class)); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
		step := stepView{
			Step: execution.Step{Node: w.Node, Op: recipe.OpClean, By: w.By, VerifiedBy: execution.ByTime},
			Text: phrase{Text: l.T("Wash these: %s. They have touched: %s.", l.List(kinds), l.soilNames(w.Of))},
		}
		if w.By == execution.Human {
			step.VerifiedBy = execution.ByHuman
		}
		steps = slices.Insert(steps, max(0, slices.IndexFunc(steps, func(s stepView) bool { return s.Node == w.Before })), step)
	}
	return steps
}

func (l *locale) soilNames(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		if names[i] = l.Named(allergenNames, id); otherSoils[id] != "" {
			names[i] = l.T(otherSoils[id])
		}
	}
	return l.List(names)
}

var otherSoils = map[string]string{"raw": msg("raw meat, fish or egg"), "not_halal": msg("food that may not be halal")}

var utensilNames = map[string]string{
	wash.Others: msg("everything else"), "cw.eq.sensor.probe": msg("probes"),
	"cw.eq.vessel.pot": msg("pots"), "cw.eq.vessel.pan": msg("pans"), "cw.eq.vessel.tray": msg("trays"),
	"cw.eq.tool.knife": msg("knives"), "cw.eq.tool.cutting_board": msg("cutting boards"), "cw.eq.tool.bowl": msg("bowls"),
	"cw.eq.tool.dish": msg("serving dishes"), "cw.eq.tool.container": msg("containers"), "cw.eq.tool.blender": msg("blenders"),
	"cw.eq.tool.grater": msg("graters"), "cw.eq.tool.whisk": msg("whisks"), "cw.eq.tool.spoon": msg("spoons"),
	"cw.eq.tool.spatula": msg("spatulas"), "cw.eq.tool.tongs": msg("tongs"), "cw.eq.tool.skimmer": msg("skimmers"),
	"cw.eq.tool.colander": msg("colanders"), "cw.eq.tool.ladle": msg("ladles"), "cw.eq.tool.masher": msg("mashers"),
	"cw.eq.tool.garlic_press": msg("garlic presses"), "cw.eq.tool.rolling_pin": msg("rolling pins"),
}
