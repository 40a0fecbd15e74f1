package structure

import (
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A Point is something that the rules could not settle, or that stands in the way.
type Point struct {
	Kind Kind `json:"kind"`
	// Step counts from 1, and is 0 for the recipe as a whole.
	Step   int    `json:"step,omitzero"`
	Action string `json:"action,omitzero"`
	// Ingredient is a ref.
	Ingredient string `json:"ingredient,omitzero"`
	// Words quote the recipe, or else the validator or the dry run.
	Words  string                  `json:"words,omitzero"`
	Band   *recipe.Band            `json:"band,omitzero"`
	TempC  float64                 `json:"tempC,omitzero"`
	Reason execution.RefusalReason `json:"reason,omitzero"`
	// Blocks is set if the recipe cannot become V1 until the point is settled.
	Blocks bool `json:"blocks,omitzero"`
}

// A Kind is a kind of open point.
type Kind string

// The kinds of open point. Their sentences say what each is.
const (
	NoOperation      Kind = "no_operation"
	GuessedOperation Kind = "guessed_operation"
	Negated          Kind = "negated"
	Optional         Kind = "optional"
	Separated        Kind = "separated"
	Unlisted         Kind = "unlisted_food"
	UnplacedFigure   Kind = "unplaced_figure"
	UnsureScale      Kind = "unsure_scale"
	BothSides        Kind = "both_sides"
	UnknownCue       Kind = "unknown_cue"

	NoInput       Kind = "no_input"
	Divided       Kind = "divided"
	UnusedResult  Kind = "unused_result"
	OutsideBand   Kind = "outside_band"
	HeatIgnored   Kind = "heat_ignored"
	NoTemperature Kind = "no_temperature"
	BandUsed      Kind = "band_used"
	NoTime        Kind = "no_time"
	NoEnd         Kind = "no_end"
	CoreRaised    Kind = "core_raised"
	NeverCooked   Kind = "never_cooked"
	Unchilled     Kind = "unchilled"

	Unused              Kind = "unused_ingredient"
	UnknownFood         Kind = "unknown_food"
	UnreadAmount        Kind = "unread_amount"
	UnreadYield         Kind = "unread_yield"
	UnreviewedAllergens Kind = "unreviewed_allergens"
	TimeoutsAssumed     Kind = "timeouts_assumed"
	Empty               Kind = "empty"
	Invalid             Kind = "invalid"
	Refused             Kind = "refused"
)

var sentenceOf = map[Kind]string{
	NoOperation:      "no operation was recognised in {words}",
	GuessedOperation: "the operation is a guess from {words} and the food",
	Negated:          "{words} says what not to do, and no operation enforces it",
	Optional:         "{words} is optional or an alternative, and was left out",
	Separated:        "{words} takes part of the food out, but it is followed as one lot",
	Unlisted:         "{words} is not among the ingredients, so it is left out, with no control point or allergen",
	UnplacedFigure:   "the figure {words} was not used",
	UnsureScale:      "{words} has no scale, or is only for a fan oven",
	BothSides:        "{words} a side was doubled",
	UnknownCue:       "{words} is left to a person to judge",

	NoInput:       "nothing goes in",
	Divided:       "{ingredient} is used more than once, and is divided evenly",
	UnusedResult:  "no later step uses the result",
	OutsideBand:   "{temp} is outside the operation's {band}",
	HeatIgnored:   "the heat level misses the operation's {band}, and is not used",
	NoTemperature: "the oven has no temperature",
	BandUsed:      "there is no temperature, so the middle of {band} is used",
	NoTime:        "there is no time",
	NoEnd:         "nothing says when it is done",
	CoreRaised:    "the core temperature is below the limit for {ingredient}, so {temp} is used",
	NeverCooked:   "{ingredient} is not cooked to the {temp} that the limits require",
	Unchilled:     "{ingredient} waits raw and unchilled for more than 2 hours in all: chill it, or shorten the time",

	Unused:              "no step uses {ingredient}",
	UnknownFood:         "{ingredient} is not a known food, so it brings no control point or allergen",
	UnreadAmount:        "the amount of {ingredient} was not read",
	UnreadYield:         "the number of servings was not read",
	UnreviewedAllergens: "the allergens are suggested from the ingredients' names, and nobody has reviewed them",
	TimeoutsAssumed:     "the timeouts are by rule, not from the text",
	Empty:               "there is no operation at all",
	Invalid:             "the result is not valid: {words}",
	Refused:             "the kitchen would refuse: {words}",
}

// String says it in English.
func (p Point) String() string {
	band := ""
	if p.Band != nil {
		band = fmt.Sprintf("%g to %g °C", p.Band.Min, p.Band.Max)
	}
	sentence := sentenceOf[p.Kind]
	if p.Kind == Unlisted && p.Blocks {
		sentence = "{words} needs a control point, but is not among the ingredients: add it to their list and import the recipe again"
	}
	return strings.NewReplacer("{words}", "“"+p.Words+"”", "{ingredient}", p.Ingredient, "{temp}", fmt.Sprintf("%g °C", p.TempC), "{band}", band).
		Replace(sentence)
}
