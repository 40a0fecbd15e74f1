package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestRepositoryKeepsItsRules(t *testing.T) {
	root := standardtest.ModuleRoot(t)
	breaches, dirs, err := check(os.DirFS(root))
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range breaches {
		t.Error(b)
	}

	// After a rename, the rules would hold of nothing.
	for _, dir := range []string{"device", "execution", "recipe", "internal/app", "internal/cli", "internal/cook", "internal/cook/kernel", "internal/sim"} {
		if !slices.Contains(dirs, dir) {
			t.Errorf("the rules name %s, which has no Go files", dir)
		}
	}
	if goMod, err := os.ReadFile(filepath.Join(root, "go.mod")); err != nil || !slices.Contains(strings.Fields(string(goMod)), module) {
		t.Errorf("the rules are for the module %s, which go.mod does not name (%v)", module, err)
	}
}

func TestCheckerOnMadeUpFiles(t *testing.T) {
	const kernel, sim, allowed = "internal/cook/kernel/a.go", "internal/sim/a.go", ""
	for _, c := range []struct{ file, text, want string }{
		{"recipe/a.go", `import "@/internal/sim"`, publicRule},
		{"client/retry/a_windows.go", `import _ "@/internal/api"`, publicRule},
		{"recipe/a_test.go", `import "@/internal/standardtest"`, allowed},
		{"client/a.go", `import ("net/http"; "@/recipe")`, allowed},
		{"cmd/cookwala/a.go", `import "@/internal/cli"`, allowed},

		{"internal/rescue/a.go", `import "@/internal/app"`, domainRule},
		{"internal/rescue/sms/a.go", `import "@/internal/api"`, domainRule},
		{"internal/market/a.go", `import "@/internal/console/lanes"`, domainRule},
		{"internal/market/a.go", `import "@/internal/console"`, domainRule},
		{"internal/apiary/a.go", `import "@/internal/mcp"`, domainRule},
		{"internal/mission/a.go", `import "@/internal/market"`, allowed},
		{"internal/cli/a.go", `import "@/internal/app"`, allowed},

		{"internal/cook/a.go", `import "@/internal/sim"`, cookRule},
		{"internal/cook/queue/a.go", `import "@/internal/cookbook"`, cookRule},
		{"internal/cook/a.go", `import "@/internal/cook/kernel"`, allowed},
		{"internal/cookbook/a.go", `import "@/internal/catalog"`, allowed},

		{kernel, `import "os"`, kernelRule},
		{kernel, `import "net"`, kernelRule},
		{kernel, `import "io"`, kernelRule},
		{kernel, `import "sync/atomic"`, kernelRule},
		{kernel, `import "context"`, kernelRule},
		{kernel, `import "math/rand/v2"`, kernelRule},
		{kernel, `import "example.com/clock"`, kernelRule},
		{kernel, `import "time"; var now = time.Now`, kernelRule},
		{kernel, `import clock "time"; func f() { clock.Sleep(1) }`, kernelRule},
		{kernel, `import "time"; func f() { <-time.After(1) }`, kernelRule},
		{kernel, `import . "time"; var t = Now()`, kernelRule},
		{kernel, `import "fmt"; func f() { fmt.Println() }`, kernelRule},
		{kernel, `func f() { go f() }`, kernelRule},
		{kernel, `var c chan int`, kernelRule},
		{kernel, `import "time"; func f(t time.Time) bool { return t.After(t.Add(time.Second)) } // not time.Now`, allowed},

		{sim, `import "@/internal/cook"`, simRule},
		{sim, `import "@/execution"`, simRule},
		{sim, `import "@/recipe"; var c recipe.Condition`, simRule},
		{sim, `import r "@/recipe"; func f(r.Node) {}`, simRule},
		{sim, `import "@/recipe"; func f(r []recipe.Recipe) { _ = r[0].Process }`, simRule},
		{sim, `import "@/device"; func f(t device.Task) string { return t.Node }`, allowed},
		{"internal/sim/referee/a.go", `import ("@/internal/cook"; "@/recipe"); var n recipe.Node`, allowed},

		{"internal/rescue/a.go", `import "net/http"`, httpRule},
		{"internal/rescue/sms/a.go", `import "net/http"`, allowed},
		{"internal/api/a.go", `import "net/http"`, allowed},

		{"internal/util/a.go", ``, nameRule},
		{"internal/cook/helpers/a.go", ``, nameRule},
		{"common/a.go", ``, nameRule},
		{"internal/jobs/a.go", `package manager`, nameRule},
		{"internal/store/a.go", `import "C"`, cgoRule},
		{"internal/store/testdata/a.go", `import "C"`, allowed},

		{"go.mod", "module m\n\nreplace a => ../a\n", replaceRule},
		{"go.mod", "module m\n\nreplace(\n\ta => ../a\n)\n", replaceRule},
		{"go.mod", "module m\n\nrequire example.com/replace v1.0.0\n", allowed},
	} {
		text := strings.ReplaceAll(c.text, "@", module)
		if c.file != "go.mod" && !strings.HasPrefix(text, "package") {
			text = "package p\n" + text
		}
		tree := fstest.MapFS{"go.mod": {}}
		tree[c.file] = &fstest.MapFile{Data: []byte(text)}
		breaches, _, err := check(tree)
		var got []string
		for _, b := range breaches {
			got = append(got, b.rule)
		}
		if err != nil || strings.Join(got, "; ") != c.want {
			t.Errorf("%s with %q: got %v, %v; want %q", c.file, c.text, breaches, err, c.want)
		}
	}
}

func TestCheckerFailsOnWhatItCannotRead(t *testing.T) {
	for name, tree := range map[string]fstest.MapFS{
		"no go.mod":    {"a.go": {Data: []byte("package a")}},
		"syntax error": {"go.mod": {}, "a.go": {Data: []byte("package a; import os")}},
	} {
		if _, _, err := check(tree); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
