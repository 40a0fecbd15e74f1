package main

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/cookwala/cookwala/internal/standardtest"
)

// BenchmarkDryRunProcess times the program from start to exit, so that work
// done while packages initialise counts too.
func BenchmarkDryRunProcess(b *testing.B) {
	program := filepath.Join(b.TempDir(), "cookwala.exe") // Windows needs the suffix, and others do not mind
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	measure := func(b *testing.B, recipe, device string) {
		for b.Loop() {
			out, err := exec.Command(program, "dryrun", recipe, "--device", device, "--human-present", "--data", filepath.Dir(program), "--now", "2026-10-05T00:00:00Z").CombinedOutput()
			if err != nil || !bytes.Contains(out, []byte(`"accepted"`)) {
				b.Fatalf("%v: %s", err, out)
			}
		}
	}
	b.Run("bundled", func(b *testing.B) { measure(b, "chana-masala", "kitchen-robot") })
	b.Run("koshari", func(b *testing.B) {
		measure(b, standardtest.Path(b, "examples", "koshari.cookwala.json"), standardtest.Path(b, "examples", "capabilities", "demo-fryer-robot.json"))
	})
}
