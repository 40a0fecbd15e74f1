package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/meal"
)

func mealText(s *meal.Schedule) string {
	if s.Refusal != nil {
		return document.Printable(s.RefusedRecipe) + ": " + refusalText(&execution.Plan{Refusal: s.Refusal, Remedy: s.Remedy})
	}
	layout := time.TimeOnly
	if s.Start.YearDay() != s.End.YearDay() {
		layout = "Mon " + layout
	}
	var rows table
	rows.row("START\tEND\tDISH\tSTEP\tOPERATION\tDONE BY\tWHERE")
	for _, step := range s.Steps {
		by, where := step.Device, step.Station
		if step.By == execution.Human {
			if by = "a person"; step.Device != meal.ByHand && step.PowerW > 0 {
				where += " of " + step.Device
			}
		}
		if step.PowerW > 0 {
			where += fmt.Sprintf(" (%g W)", step.PowerW)
		}
		rows.printableRow(step.Start.Format(layout), step.End.Format(layout), step.Recipe, step.Node, short(step.Op), by, where)
	}

	var text strings.Builder
	text.WriteString(rows.String() + "\n")
	for _, w := range s.Washes {
		fmt.Fprintln(&text, document.Printable(fmt.Sprintf("Before step %s of %s: %s.", w.Before, s.Dishes[w.Dish].Recipe, w.Wash)))
	}
	for _, warning := range s.Warnings {
		fmt.Fprintf(&text, "Warning: %s.\n", document.Printable(strings.TrimPrefix(warning.Recipe+": "+warning.Message, ": ")))
	}
	const moment = "Mon 2 Jan 15:04:05"
	fmt.Fprintf(&text, "Start %s, serve %s.\n", s.Start.Format(moment), s.End.Format(moment+" MST"))
	fmt.Fprintf(&text, "Estimated length %s, which is %.2f times the critical path of %s.\n",
		clock(s.End.Sub(s.Start)), s.LengthSeconds/s.CriticalPathSeconds, clock(time.Duration(s.CriticalPathSeconds)*time.Second))
	if fmt.Fprintf(&text, "At most %g W of heaters are in use", s.PeakW); s.PowerCapW > 0 {
		fmt.Fprintf(&text, ", under a cap of %g W", s.PowerCapW)
	}
	return text.String() + ".\n"
}
