// Package cookbook holds the recipes and devices at hand: those that come with
// the program, and those read from a folder.
package cookbook

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// DefaultDevice is the bundled device that can cook every bundled recipe.
const DefaultDevice = "kitchen-robot"

//go:embed recipes devices
var files embed.FS

// A bundle is one embedded folder of documents, which go by their file's stem.
type bundle struct{ dir, suffix string }

var (
	recipes = bundle{"recipes", ".cookwala.json"}
	devices = bundle{"devices", ".json"}
)

// Recipe returns the bundled recipe with a name such as "tomato-soup".
func Recipe(name string) (*document.Document, bool) { return recipes.open(name) }

// Device returns the bundled manifest with a name such as "plain-hob".
func Device(name string) (*document.Document, bool) { return devices.open(name) }

// RecipeNames lists the bundled recipes in alphabetical order.
func RecipeNames() []string { return recipes.names() }

// DeviceNames lists the bundled devices in alphabetical order.
func DeviceNames() []string { return devices.names() }

func (b bundle) open(name string) (*document.Document, bool) {
	data, err := files.ReadFile(b.dir + "/" + name + b.suffix)
	if err != nil {
		return nil, false
	}
	doc, err := document.Parse(name, data)
	if err != nil {
		panic(err) // the files are compiled in, and tests parse each one
	}
	return doc, true
}

func (b bundle) names() []string {
	entries, _ := fs.ReadDir(files, b.dir) // an embedded folder cannot fail to be read
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), b.suffix)
	}
	return names
}
