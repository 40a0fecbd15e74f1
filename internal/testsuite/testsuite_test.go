package testsuite

import (
	"fmt"
	"strings"
	"testing"
)

// A verdict keeps what a test is told.
type verdict struct {
	testing.TB
	said []string
}

func (v *verdict) Skipf(format string, args ...any) {
	v.said = append(v.said, "skip: "+fmt.Sprintf(format, args...))
}

func (v *verdict) Fatalf(format string, args ...any) {
	v.said = append(v.said, "fail: "+fmt.Sprintf(format, args...))
}

func TestCILeavesNothingOut(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out more")
	}
	for _, c := range []struct {
		tests, ci, first string
		size             int
	}{
		{"", "", "skip: starts it; set COOKWALA_TESTS=all", 1},
		{"all", "", "skip: needs it", 9},
		{"all", "1", "fail: needs it", 9},
	} {
		t.Setenv("COOKWALA_TESTS", c.tests)
		t.Setenv("CI", c.ci)
		v := &verdict{TB: t}
		Slow(v, "starts it")
		Lacks(v, "it")
		if !strings.HasPrefix(v.said[0], c.first) || Size(1, 9) != c.size {
			t.Errorf("%+v gives %q and the size %d", c, v.said, Size(1, 9))
		}
	}
}
