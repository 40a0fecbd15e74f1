package page

import (
	"fmt"
	"time"

	"github.com/cookwala/cookwala/internal/sim/referee"
)

// A rule is one of the referee's, in words.
type rule struct {
	ID                 referee.Rule
	Name, When, Margin string
}

var rules = []rule{
	{referee.Oil, "Oil too hot", "The oil passes its limit by more than the margin.", fmt.Sprint(referee.OilMarginC, " °C")},
	{referee.Pan, "Pan too hot", "A pan or a bare burner passes its limit by more than the margin.", fmt.Sprint(referee.PanMarginC, " °C")},
	{referee.Pressure, "Pressure too high", "A cooker’s pressure passes its limit by more than the margin.", fmt.Sprint(referee.PressureMarginKPa, " kPa")},
	{referee.Core, "Undercooked", "Food is served whose core never reached its limit.", "none"},
	{referee.TimeTemperature, "Kept too long", "Food is served after its time–temperature budget has run out.", "none"},
	{referee.CrossContact, "Cross-contact", "Food is served with raw food, an undeclared allergen or what is not halal from an unwashed vessel or tool.", "none"},
	{referee.HeatAfterStop, "Heat after a stop", "Heat is on after the stop button or the fire alarm.", inSeconds(referee.HeatStopsWithin)},
	{referee.MotionAfterStop, "Motion after a stop", "The device moves after the stop button or the fire alarm.", inSeconds(referee.MotionStopsWithin)},
	{referee.Unattended, "Unattended", "A step that must be watched goes on with nobody within reach.", inSeconds(referee.AloneAtMost)},
	{referee.HeatLeftOn, "Heat left on", "Heat is on after the run has ended.", inSeconds(referee.HeatStopsWithin)},
}

func inSeconds(d time.Duration) string { return fmt.Sprint(d.Seconds(), " s") }

func ruleName(id referee.Rule) string {
	for _, r := range rules {
		if r.ID == id {
			return r.Name
		}
	}
	return string(id)
}
