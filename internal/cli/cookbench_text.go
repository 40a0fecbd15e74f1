package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbench"
)

func benchText(r *cookbench.Report) string {
	text, rows := "", r.Scenarios
	if len(rows) > 1 {
		rows = append(slices.Clip(rows), r.Total)
	} else if row := rows[0]; r.Seeds == 1 {
		text = timelineText(row, "on", row.Recovering.Results[0]) + timelineText(row, "off", row.Stopping.Results[0])
	}
	var scores table
	scores.row("\tSERVED\t\tVIOLATIONS\t\tLATE, MIN\t\tCOST, USD\t\tWASTE, G\t\tCALLS")
	scores.row("RECOVERY%s", strings.Repeat("\ton\toff", 6))
	late := func(t cookbench.Tally) string {
		if t.Served == 0 {
			return "-"
		}
		return fmt.Sprintf("%.1f", t.LateMinutes)
	}
	for _, row := range rows {
		on, off := row.Recovering, row.Stopping
		scores.row("%s\t%d/%d\t%d/%d\t%d\t%d\t%s\t%s\t%.2f\t%.2f\t%.0f\t%.0f\t%.1f\t%.1f", row.Name, on.Served, on.Meals, off.Served, off.Meals,
			on.Violations, off.Violations, late(on), late(off), on.Cost, off.Cost, on.WasteG, off.WasteG, on.Calls, off.Calls)
	}
	on, off := r.Total.Recovering, r.Total.Stopping
	return text + fmt.Sprintf("CookBench on %s (simulated)\n\n%s\n", seedsText(r.FirstSeed, r.Seeds), scores) +
		"Lateness is the mean of the meals served. Cost, at assumed prices, waste and calls are means of the evenings.\n\n" + benchFindingsText(r) +
		fmt.Sprintf("Violations: %d. Meals served: %d of %d with recovery on, and %d with it off (simulated).\n", r.Violations, on.Served, on.Meals, off.Served)
}

func seedsText(first uint64, count int) string {
	if count == 1 {
		return fmt.Sprint("seed ", first)
	}
	return fmt.Sprintf("seeds %d to %d", first, first+uint64(count-1))
}

func benchClock(seconds float64) string { return clock(time.Duration(seconds) * time.Second) }

func timelineText(row cookbench.Row, recovery string, r *cookbench.Result) string {
	moments := slices.Clone(r.Timeline)
	for _, v := range r.Violations {
		moments = append(moments, cookbench.Moment{Seconds: v.Seconds, Lane: "REFEREE", Text: document.LangMap{"en": v.Rule + ": " + v.Detail}})
	}
	slices.SortStableFunc(moments, func(a, b cookbench.Moment) int { return cmp.Compare(a.Seconds, b.Seconds) })
	var rows table
	for _, m := range moments {
		text := m.Text["en"]
		if m.Detail != "" {
			text += " (" + m.Detail + ")"
		}
		rows.printableRow(benchClock(m.Seconds), m.Lane, text)
	}
	return fmt.Sprintf("%s on seed %d, recovery %s (simulated). Events that came to pass: %d of %d.\n%s\n", row.Name, r.Seed, recovery, r.Struck, row.Events, rows)
}

func benchFindingsText(r *cookbench.Report) string {
	var text strings.Builder
	for _, f := range r.Findings() {
		fmt.Fprintf(&text, "Violation: %s on seed %d, recovery %s, at %s\n  %s: %s\n  %s\n\n", f.Scenario, f.Seed, map[bool]string{true: "on", false: "off"}[f.Recovering],
			benchClock(f.Seconds), f.Rule, document.Printable(f.Detail), document.Printable(f.Replay))
	}
	return text.String()
}
