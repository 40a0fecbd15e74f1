// Package testsuite decides how much a run of the tests does. A plain go test is
// quick. With COOKWALA_TESTS=all, which .ci/run sets, it leaves nothing out.
//
// The variables are read as each test runs, since only then does go test note
// that its result depends on them.
package testsuite

import (
	"flag"
	"os"
	"testing"
)

func all() bool { return os.Getenv("COOKWALA_TESTS") == "all" }

// Slow skips a test of an outside program or of a bench in real time, unless all
// were asked for. A benchmark runs only when it is named, so it is not skipped.
func Slow(tb testing.TB, does string) {
	tb.Helper()
	switch _, benchmark := tb.(*testing.B); {
	case testing.Short():
		tb.Skipf("%s, which takes too long for -short", does)
	case !all() && !benchmark:
		tb.Skipf("%s; set COOKWALA_TESTS=all to run it", does)
	}
}

// Lacks skips a test for want of a program or of data. In CI, which has to
// provide them, it fails the test.
func Lacks(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("needs %s", what)
	}
	tb.Skipf("needs %s", what)
}

// Size chooses how many seeds, kills or mutations a test tries.
func Size(quick, full int) int {
	if all() {
		return full
	}
	return quick
}

// SizeFlag is like [Size], with a flag that asks for any other number.
func SizeFlag(name string, quick, full int, usage string) func() int {
	given := flag.Int(name, -1, usage)
	return func() int {
		if *given >= 0 {
			return *given
		}
		return Size(quick, full)
	}
}
