package rules

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/standardtest"
)

// A row names a package by its path, or by its own name after a path that leads to it or to a sibling.
func TestTheArchitecturePageHasEveryPackageAndNoOther(t *testing.T) {
	tree := os.DirFS(standardtest.ModuleRoot(t))
	page, err := fs.ReadFile(tree, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `.*").FindAllString(string(page), -1) {
		homes := []string{"."}
		for _, quoted := range regexp.MustCompile("`([a-z0-9/]+)`").FindAllStringSubmatch(row, -1) {
			found := false
			for _, home := range slices.Clone(homes) {
				dir := path.Join(home, quoted[1])
				if _, err := fs.Stat(tree, dir); err == nil {
					named[dir], found, homes = true, true, append(homes, dir, path.Dir(dir))
				}
			}
			if !found {
				t.Errorf("there is no folder %s, as in: %.60s", quoted[0], row)
			}
		}
	}
	_, dirs, err := check(tree)
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if !named[dir] && !strings.HasSuffix(dir, "test") && path.Base(dir) != "generate" {
			t.Errorf("docs/architecture.md lacks %s", dir)
		}
	}
}
