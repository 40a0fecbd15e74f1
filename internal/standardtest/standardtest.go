// Package standardtest finds the standard's published data for tests. That
// data is not part of this repository.
package standardtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cookwala/cookwala/internal/testsuite"
)

// Path joins elem to the standard's folder: COOKWALA_STANDARD, or else
// ../shared/standard beside the module. Without the folder the test is skipped,
// except in CI, where it fails.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	return filepath.Join(append([]string{require(tb, standardDir(tb))}, elem...)...)
}

// Cases joins elem to the folder of public test cases: cases, beside the
// standard's folder or, failing that, in ../shared.
func Cases(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir := filepath.Join(standardDir(tb), "..", "cases")
	if _, err := os.Stat(dir); err != nil {
		dir = filepath.Join(ModuleRoot(tb), "..", "shared", "cases")
	}
	return filepath.Join(append([]string{require(tb, dir)}, elem...)...)
}

// Read returns the contents of the file that Path names.
func Read(tb testing.TB, elem ...string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, elem...))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			tb.Fatal("no go.mod above the working directory")
		}
		dir = parent
	}
}

func standardDir(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv("COOKWALA_STANDARD")
	if dir == "" {
		dir = filepath.Join("..", "shared", "standard")
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(ModuleRoot(tb), dir)
	}
	return dir
}

func require(tb testing.TB, dir string) string {
	tb.Helper()
	if _, err := os.Stat(dir); err != nil {
		testsuite.Lacks(tb, "the standard's published data; point COOKWALA_STANDARD at it ("+err.Error()+")")
	}
	return dir
}
