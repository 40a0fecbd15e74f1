package page

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim/referee"
	"github.com/cookwala/cookwala/recipe"
)

// numbers reads the first group of each match of a pattern.
func numbers(t *testing.T, text, pattern string) []float64 {
	t.Helper()
	var list []float64
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		v, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, v)
	}
	if len(list) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return list
}

func TestPeakSurvivesThinningAtItsHeight(t *testing.T) {
	for i, peakC := range []float64{200, 280, 350} {
		f := simmer(300)
		f.Run.Strikes, f.Run.Alarms = nil, nil
		f.Run.Trace[4321+i].PanC = peakC
		_, drawn, _ := strings.Cut(render(t, unsafeReport(f)), `class="chart temperature"`)

		heights := numbers(t, regexp.MustCompile(`class="line pan" d="[^"]*`).FindString(drawn), `,(\d+)`)
		if len(heights) > len(f.Run.Trace)/20 {
			t.Errorf("%d of %d points are drawn", len(heights), len(f.Run.Trace))
		}
		// The chart's floor is 0 °C, so heights above it are in proportion.
		limit := 1 - numbers(t, drawn, `class="limit"[^>]* y1="([\d.]+)%`)[0]/100
		if got := 280 * (1 - slices.Min(heights)/grid) / limit; math.Abs(got-peakC) > 0.5 {
			t.Errorf("against the limit line, a peak of %g °C is drawn at %.1f", peakC, got)
		}
		band := 1 - numbers(t, drawn, `class="band"[^>]* y="([\d.]+)%`)[0]/100
		if got := 280 * band / limit; math.Abs(got-96) > 0.5 {
			t.Errorf("against the limit line, a band up to 96 °C is drawn up to %.1f", got)
		}
	}
}

func TestMissingValueLeavesAGap(t *testing.T) {
	trace := simmer(300).Run.Trace
	trace[4321].PanC = math.NaN()
	d := path(thin(trace, panC, 10), panC, interval{0, 18000}, interval{0, 300})
	if pieces := strings.Count(d, "M"); pieces != 2 {
		t.Errorf("the line is in %d pieces: %s", pieces, d)
	}
}

func TestLongRunIsShownRoundItsFault(t *testing.T) {
	fig := newFigure(simmer(300))
	if fig.Overview == nil || fig.Window.W > 3 {
		t.Fatalf("the window is %v of the run", fig.Window.W)
	}
	got := fig.Panels[0].Marks
	if len(got) != 2 || got[0].At != 9000 || got[1].At != 9008 || got[1].X-got[0].X < 2 {
		t.Errorf("want the fault and, apart from it, the first alarm after it; got %+v", got)
	}
}

func TestLateViolationGetsACloseUp(t *testing.T) {
	f := simmer(300)
	f.Violations = []referee.Violation{{Rule: referee.Pan, Seconds: 14000}}
	f.Run.Trace[8000].PanC = 400
	fig := newFigure(f)
	if len(fig.Panels) != 2 {
		t.Fatalf("got %d panels", len(fig.Panels))
	}
	says(t, fig.Panels[0].Charts[0].Alt, "pan peaks at 400 °C")
	if got := fig.Panels[1].Marks; len(got) != 1 || got[0].Kind != violated {
		t.Errorf("the close-up marks %+v", got)
	}
}

func TestLimitsThatApply(t *testing.T) {
	f := simmer(4)
	page := render(t, unsafeReport(f))
	says(t, page, "pan limit 280 °C")
	omits(t, page, "oil limit", "pressure limit")

	for i := range f.Run.Trace {
		f.Run.Trace[i].Medium, f.Run.Trace[i].GaugeKPa = recipe.MediumOil, 50
	}
	f.Packs = []*device.Limits{{Limits: []device.Limit{
		{Kind: device.LimitMaxTemp, Max: new(240.0), AppliesTo: device.AppliesTo{Medium: recipe.MediumPanSurface}},
		{Kind: device.LimitPressure, Max: new(150.0)},
	}}}
	page = render(t, unsafeReport(f))
	says(t, page, "pan limit 240 °C", "oil limit 200 °C (fry, deep_fry)", "pressure limit 110 kPa")
	omits(t, page, "pan limit 280", "pressure limit 150")
}

func TestNoPanIsNotAColdPan(t *testing.T) {
	f := simmer(4)
	for i := range f.Run.Trace {
		f.Run.Trace[i].PanC = 0
	}
	page := render(t, unsafeReport(f))
	says(t, page, "medium peaks at 91 °C")
	omits(t, page, "pan peaks")
}
