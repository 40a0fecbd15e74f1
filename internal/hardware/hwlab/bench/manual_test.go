package bench_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
)

func TestTheManualsRequestsSucceed(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/hwlab.md")
	if err != nil {
		t.Fatal(err)
	}
	requests := regexp.MustCompile(`(?m)^curl -s (?:-X POST )?localhost:(\d+)(\S+)(?: -d '(.*)')?$`).FindAllStringSubmatch(string(manual), -1)
	if len(requests) == 0 || len(requests) != strings.Count(string(manual), "curl ") {
		t.Fatalf("understood only %q", requests)
	}
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		at := map[string]string{"7890": b.Gateway, "7891": b.Controller, "7892": b.Plant, "7893": b.PatchPanel}
		for _, r := range requests {
			b.Expect("POST "+at[r[1]]+r[2], r[3], 200)
		}
	})
}
