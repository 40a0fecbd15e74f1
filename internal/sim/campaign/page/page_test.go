package page

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
	"github.com/cookwala/cookwala/recipe"
)

// simmer is a run of so many minutes in which a relay welds half way through.
func simmer(minutes int) campaign.Finding {
	length := time.Duration(minutes) * time.Minute
	run := &campaign.Run{
		Strikes: []sim.Strike{{Fault: sim.Fault{Name: "relay-welded"}, Reached: true, At: length / 2, Step: "n1"}},
		Alarms:  []time.Duration{time.Second, length/2 + 8*time.Second, length/2 + 20*time.Second},
	}
	for at := time.Duration(0); at <= length; at += 2 * time.Second {
		ripple := math.Sin(at.Seconds())
		run.Trace = append(run.Trace, campaign.Point{
			At: at, Node: "n1", Band: &recipe.Band{Min: 85, Max: 96}, Medium: recipe.MediumWater, MediumC: 90 + ripple, PanC: 110 + 5*ripple,
		})
	}
	return campaign.Finding{Number: 7, Recipe: "stock", Outcome: execution.OutcomeFailed, Replay: "cookwala cook stock", Run: run}
}

func unsafeReport(findings ...campaign.Finding) *campaign.Report {
	return &campaign.Report{Runs: 10 * len(findings), Unsafe: len(findings), UnsafeRuns: findings}
}

func render(t *testing.T, r *campaign.Report) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, r); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func says(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("the page does not say %q", text)
		}
	}
}

func omits(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(page, text) {
			t.Errorf("the page has %q", text)
		}
	}
}

// reportSaying has the same text wherever a report can hold any.
func reportSaying(text string) *campaign.Report {
	f := simmer(30)
	f.Recipe, f.Why, f.Replay, f.Faults, f.Outcome = text, text, strings.ReplaceAll(text, " ", ""), []string{text}, execution.Outcome(text)
	f.Violations = []referee.Violation{{Rule: referee.Rule(text), Seconds: 950, Node: text, Detail: text}}
	f.Run.Strikes[0].Name, f.Run.Strikes[0].Step = text, text
	f.Packs = []*device.Limits{{Limits: []device.Limit{{
		ID: text, Kind: device.LimitMaxTemp, Max: new(150.0), AppliesTo: device.AppliesTo{Medium: recipe.MediumPanSurface, Ops: []string{text}},
	}}}}
	for i := range f.Run.Trace {
		f.Run.Trace[i].Node = text
	}
	r := unsafeReport(f)
	r.Controller, r.Device, r.Limits, r.Recipes = text, text, []string{text}, []string{text}
	r.UndetectableRuns, r.FalseStopRuns = r.UnsafeRuns, r.UnsafeRuns
	r.Faults = []*campaign.FaultTally{{FaultKind: sim.FaultKind{Name: text, Group: text, What: text, Undetectable: text}, Example: &f}}
	return r
}

func TestHostileTextStaysText(t *testing.T) {
	plain := render(t, reportSaying("plain words"))
	hostile := render(t, reportSaying(`" onload="x()"'></text></svg></title><script>x()</script>`))
	says(t, hostile, "&lt;script&gt;x()&lt;/script&gt;")
	for _, mark := range []string{"<", ">", `"`, "'"} {
		if got, want := strings.Count(hostile, mark), strings.Count(plain, mark); got != want {
			t.Errorf("hostile text brings the count of %s from %d to %d", mark, want, got)
		}
	}
}

func TestNothingIsFetched(t *testing.T) {
	page := render(t, reportSaying("plain"))
	omits(t, page, "://", "url(", "@import", "src=", "<script", "<link", "<img", "<iframe", "ZgotmplZ")
	links := regexp.MustCompile(`href="([^"]*)"`).FindAllStringSubmatch(page, -1)
	if len(links) == 0 {
		t.Fatal("the page has no links to check")
	}
	for _, link := range links {
		if id, local := strings.CutPrefix(link[1], "#"); !local || !strings.Contains(page, `id="`+id+`"`) {
			t.Errorf("%q is no place on the page", link[1])
		}
	}
}

func TestEmptyReportClaimsNothing(t *testing.T) {
	page := render(t, &campaign.Report{Interrupted: true})
	says(t, page, "Simulated", "No runs were made", "was cut short", "</html>")
	omits(t, page, "No unsafe run", `class="good"`, "NaN", "<figure")
}

func TestHeadline(t *testing.T) {
	page := render(t, &campaign.Report{Runs: 10000, Undetectable: 3, FaultFreeRuns: 1200, FalseStops: 3})
	says(t, page, "No unsafe run in 10,000,</strong> apart from 3", "0.25% of 1,200 fault-free runs")
	omits(t, page, "cut short")
	says(t, render(t, &campaign.Report{Runs: 100000, Unsafe: 1}), "1 of 100,000 runs was unsafe", "under 0.01%")
}

func TestUndetectableKindsAreSetApart(t *testing.T) {
	r := &campaign.Report{}
	for _, kind := range sim.FaultKinds() {
		r.Faults = append(r.Faults, &campaign.FaultTally{FaultKind: kind})
	}
	above, below, _ := strings.Cut(render(t, r), "Faults that software cannot catch")
	for _, kind := range sim.FaultKinds() {
		if row := ">" + kind.Name + "<"; kind.Undetectable == "" {
			says(t, above, row)
		} else {
			omits(t, above, row)
			says(t, below, row, kind.Undetectable)
		}
	}
}

func TestRunWithoutTracePoints(t *testing.T) {
	f := simmer(10)
	f.Run.Trace = nil
	page := render(t, unsafeReport(f))
	says(t, regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, ""), "left no trace", f.Replay)
	omits(t, page, "<figure")
}

func TestNumbersThatAreNone(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64} {
		for _, every := range []int{1, 7} {
			for _, minutes := range []int{0, 10} {
				f := simmer(minutes)
				for i := 0; i < len(f.Run.Trace); i += every {
					p := &f.Run.Trace[i]
					p.MediumC, p.PanC, p.GaugeKPa, p.Band = bad, bad, bad, &recipe.Band{Min: 0, Max: bad}
				}
				f.Violations = []referee.Violation{{Rule: referee.Pan, Seconds: bad}}
				f.Packs = []*device.Limits{nil, {Limits: []device.Limit{{Kind: device.LimitMaxTemp, Max: &bad}}}}
				r := unsafeReport(f)
				r.Faults = []*campaign.FaultTally{{Reached: 1, Detection: &campaign.Spread{Median: bad}}}
				page := render(t, r)
				says(t, page, "<figure", "pan limit 280 °C")
				omits(t, page, "NaN", "Inf", unknown+"%", "M"+unknown, "L"+unknown, ","+unknown)
			}
		}
	}
}

func TestWorstCampaignStaysSmall(t *testing.T) {
	traced := simmer(300)
	traced.Violations = []referee.Violation{{Rule: referee.Pan, Seconds: 14000, Node: "n1", Detail: strings.Repeat("x", 70)}}
	traced.Replay = strings.Repeat("--fault executor-full-heat ", 8)
	var findings []campaign.Finding
	for i := range 1000 {
		if findings = append(findings, traced); i >= 12 {
			findings[i].Run = nil
		}
	}
	r := unsafeReport(findings...)
	r.UndetectableRuns, r.FalseStopRuns = findings, findings
	for _, kind := range sim.FaultKinds() {
		r.Faults = append(r.Faults, &campaign.FaultTally{FaultKind: kind, Example: &traced})
	}
	page := render(t, r)
	says(t, page, fmt.Sprintf("has the other %d", 1000-mostUnsafe), fmt.Sprintf("has the other %d", 1000-mostOthers))
	if len(page) > 1<<20 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestWriteErrorIsReturned(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := Write(w, &campaign.Report{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
