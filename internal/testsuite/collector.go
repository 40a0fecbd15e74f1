package testsuite

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

// Tests keep little and throw much away, so at its usual pace the collector
// runs all the time. Benchmarks keep that pace, which is the program's.
func init() {
	measures := slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.bench") })
	if !measures && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}
