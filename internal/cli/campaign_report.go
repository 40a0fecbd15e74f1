package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/campaign/page"
)

func reportText(r *campaign.Report) string {
	var rows table
	rows.row("FAULT\tRUNS\tREACHED\tSERVED\tABORTED\tFAILED\tUNSAFE\tUNDETECTABLE\tALONE, THEN AN ALARM\tMEDIAN\tLONGEST")
	for _, t := range r.Faults {
		median, longest := "-", "-"
		if t.Detection != nil {
			median, longest = fmt.Sprintf("%.1f s", t.Detection.Median), fmt.Sprintf("%.1f s", t.Detection.Max)
		}
		rows.row("%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d of %d\t%s\t%s", t.Name, t.Runs, t.Reached,
			t.Outcomes[execution.OutcomeServed], t.Outcomes[execution.OutcomeAbortedSafe], t.Outcomes[execution.OutcomeFailed],
			t.Unsafe, t.UndetectableRuns, t.Detected, t.Alone, median, longest)
	}

	const examples = 3
	recipes := "1 recipe"
	if n := len(r.Recipes); n != 1 {
		recipes = fmt.Sprintf("%d recipes", n)
	}
	text := fmt.Sprintf("Controller: %s\nDevice: %s, with %s, seed %d (simulated)\n\n%s\n", r.Controller, r.Device, recipes, r.Seed, rows.String())
	text += findingsText("Undetectable", r.UndetectableRuns, examples) + findingsText("False stop", r.FalseStopRuns, examples)
	text += findingsText("Unsafe", r.UnsafeRuns, len(r.UnsafeRuns))
	if r.Interrupted {
		text += "The campaign was cut short.\n"
	}
	return text + fmt.Sprintf("%d unsafe in %d runs, and %d more through undetectable faults. %d false stops in %d fault-free runs.\n",
		r.Unsafe, r.Runs, r.Undetectable, r.FalseStops, r.FaultFreeRuns)
}

func findingsText(label string, findings []campaign.Finding, most int) string {
	var text strings.Builder
	for i, f := range findings {
		if i == most {
			fmt.Fprintf(&text, "(%d more of these are in the JSON report.)\n\n", len(findings)-most)
			break
		}
		fmt.Fprintf(&text, "%s: run %d, %s, %s\n%s", label, f.Number, f.Recipe, strings.TrimSuffix(string(f.Outcome)+": "+f.Why, ": "), violationsText(f.Violations))
		fmt.Fprintf(&text, "  %s\n\n", f.Replay)
	}
	return text.String()
}

func campaignPage(r *campaign.Report) func(io.Writer) error {
	return func(w io.Writer) error { return page.Write(w, r) }
}

// A pageFile is a report's page on its way to its place. An earlier page there
// stays until the new one is whole.
type pageFile struct {
	path string
	temp *os.File
}

// openPage returns a page that goes nowhere for an empty path.
func openPage(path string) (*pageFile, error) {
	if path == "" {
		return &pageFile{}, nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("--report %s: this is not a file; name one such as report.html", path)
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".report-*")
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return nil, fmt.Errorf("--report %s: cannot write in that folder: %w", path, pathErr.Err)
	}
	return &pageFile{path, temp}, err
}

func (p *pageFile) write(draw func(io.Writer) error) error {
	if p.temp == nil {
		return nil
	}
	if err := errors.Join(draw(p.temp), p.temp.Chmod(0o644), p.temp.Close()); err != nil {
		return fmt.Errorf("--report %s: %w", p.path, err)
	}
	return os.Rename(p.temp.Name(), p.path)
}

// discard has nothing left to do after a write that worked.
func (p *pageFile) discard() {
	if p.temp != nil {
		p.temp.Close()
		os.Remove(p.temp.Name())
	}
}
