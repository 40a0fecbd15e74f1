package hwlabtest

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestARecipeCooksThroughTheBench(t *testing.T) {
	t.Parallel()
	l := newLab(t, "0")
	cmd := cookwala(t, "cook", "poached-eggs", "--hardware", l.wiring)
	keys, err := cmd.StdinPipe()
	must(t, err)
	screen, err := cmd.StderrPipe()
	must(t, err)
	cook := start(t, cmd)
	defer time.AfterFunc(3*patience, func() { _ = cmd.Process.Kill() }).Stop()

	// The test is the person, who fills the pot when asked and has a thermometer.
	var waterC []float64
	for lines := bufio.NewScanner(screen); lines.Scan(); {
		line, answer := lines.Text(), "y"
		t.Log(line)
		switch loading := strings.Contains(line, "Have in the pot"); {
		case strings.HasPrefix(line, "Still there?"):
			answer = ""
		case strings.HasPrefix(line, "Not "):
			t.Fatal("an answer was turned down")
		case !strings.HasSuffix(line, " or n)"):
			continue
		case loading && strings.HasPrefix(line, "[n5]"):
			if on := l.truth().HeatOn; len(on) > 0 {
				t.Errorf("heat before the pot was filled: %v", on)
			}
			l.operate("pot.fill", `{"ingredientId":"cw.ing.water","grams":1520}`)
		case loading:
			waterC = append(waterC, l.truth().TempC)
			l.operate("pot.add", `{"ingredientId":"cw.ing.egg","grams":220,"tempC":4}`)
		case strings.HasPrefix(line, "[n3]"):
			answer = "y 45" // the butter, which is in a pan of its own
		case strings.HasPrefix(line, "[n7]"):
			waterC = append(waterC, l.truth().TempC)
			answer += strings.Repeat(" 66", strings.Count(line, "READING")) // the eggs' core, which the plant does not report
		}
		fmt.Fprintln(keys, answer)
	}
	result, err := io.ReadAll(cook.out)
	must(t, err)
	if err := cmd.Wait(); err != nil || !strings.Contains(string(result), "Outcome: served") || strings.Contains(string(result), "NOT KEPT") {
		t.Fatalf("%v: %s", err, result)
	}
	// Poaching is at 70 to 85 °C.
	if end := l.truth(); end.Heating || len(waterC) < 2 || slices.Min(waterC) < 70 || slices.Max(waterC) > 85 {
		t.Errorf("the water was truly at %.1f °C, and at the end heating is %v", waterC, end.Heating)
	}
	t.Logf("%s", result)
}
