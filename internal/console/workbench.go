package console

import (
	"io"
	"sync"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/views"
	"github.com/cookwala/cookwala/internal/workbench"
)

func (c *Console) workbenchPages() []page {
	return []page{
		{pattern: "GET /workbench", who: viewers, serve: c.workbench},
		{pattern: "GET /workbench/build", who: viewers, serve: c.rebuild},
		{pattern: "GET /workbench/manifest", who: viewers, serve: c.downloadBuild},
		{pattern: "GET /workbench/envelope", who: viewers, serve: c.envelope},
		// This changes nothing either, but a trace does not fit in an address.
		{pattern: "POST /workbench/envelope", who: viewers, serve: c.envelope, limit: views.MostTraceBytes},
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

var benchPaths = views.Paths{
	Bench: "/workbench", Build: "/workbench/build", Manifest: "/workbench/manifest", Envelope: "/workbench/envelope",
	Cookbench: "/cookbench", Agentbench: "/agentbench",
}

// benchKitchen has this hub's limits, altitude and recalls.
func (c *Console) benchKitchen() *views.Kitchen {
	return &views.Kitchen{
		Paths: benchPaths, IsHub: true, Bench: bench(), AltitudeM: c.Hub.AltitudeM, Limits: c.Hub.Limits, Admitted: &c.admitted,
		Order: c.Hub.Order, Admit: func(order cook.Order) (*cook.Job, error) { return c.Hub.AdmitBy(cook.Admit, order) },
		IsBundled: func(dish *views.Dish) bool {
			doc, bundled := cookbook.Recipe(dish.Name)
			return bundled && doc.Hash() == dish.Doc.Hash()
		},
	}
}

func (c *Console) workbench(v *visit) error {
	shelf, err := c.Hub.Recipes.Shelf(v.Context())
	if err != nil {
		return err
	}
	k := c.benchKitchen()
	for _, entry := range shelf.Entries() {
		k.Dishes = append(k.Dishes, &views.Dish{Name: entry.Name, Doc: entry.Doc, Recipe: entry.Recipe()})
	}
	// An address may name a recipe by its id or its reference.
	if entry, found := shelf.Find(v.FormValue("recipe")); found {
		v.Form.Set("recipe", entry.Name)
	}
	return v.showShared(k.Workbench(v.Context(), v.Locale, v.Form))
}

func (c *Console) rebuild(v *visit) error {
	return v.showShared(c.benchKitchen().Rebuild(v.Locale, v.Form))
}

func (c *Console) downloadBuild(v *visit) error {
	build, err := bench().Decode(v.FormValue("device"))
	if err != nil {
		return v.showShared(c.benchKitchen().BadLink(v.Locale, err))
	}
	manifest, err := build.Manifest()
	if err != nil {
		return err
	}
	return v.download(views.ManifestFile, "application/json", manifest.Bytes())
}

func (c *Console) envelope(v *visit) error {
	var upload io.Reader
	if file, _, err := v.FormFile("file"); err == nil {
		defer file.Close()
		upload = file
	}
	return v.showShared(c.benchKitchen().Envelope(v.Locale, v.Form, upload))
}
