package console

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/structure"
	"github.com/cookwala/cookwala/recipe"
)

var pointSentences = map[structure.Kind]string{
	structure.NoOperation:      msg("No operation was recognised in {words}. Add one if the kitchen has to do it."),
	structure.GuessedOperation: msg("The words do not name the method, so this one is a guess."),
	structure.Negated:          msg("The recipe says {words}. No operation enforces that: check that none goes against it."),
	structure.Optional:         msg("Left out, as it is optional or an alternative: {words}."),
	structure.Separated:        msg("With {words}, part of the food is taken out, but the kitchen keeps it all together."),
	structure.Unlisted:         msg("The ingredients do not list {words}, so the kitchen leaves it out. If you add it yourself, nothing checks its temperature or its allergens."),
	structure.UnplacedFigure:   msg("The figure {words} was not used."),
	structure.UnsureScale:      msg("Check the temperature: {words} has no scale, or is only for a fan oven."),
	structure.BothSides:        msg("The time was doubled, as {words} is for each side."),
	structure.UnknownCue:       msg("Only a person can judge {words}, so you will be asked."),

	structure.NoInput:       msg("Nothing goes into this. Choose what does."),
	structure.Divided:       msg("Used more than once, and so divided evenly: {ingredient}."),
	structure.UnusedResult:  msg("No later step uses what this makes."),
	structure.OutsideBand:   msg("{temp} is outside this operation's range of {band}. Change the temperature or the operation."),
	structure.HeatIgnored:   msg("The heat level is outside this operation's range of {band}, and will not be used."),
	structure.NoTemperature: msg("The oven needs a temperature."),
	structure.BandUsed:      msg("No temperature is given. The kitchen will aim for the middle of {band}."),
	structure.NoTime:        msg("No time is given."),
	structure.NoEnd:         msg("Nothing says when this is done. Give a time, or a sign to look for."),
	structure.CoreRaised:    msg("That core temperature is below the safety limit for {ingredient}, so {temp} is used."),
	structure.NeverCooked:   msg("Nothing cooks {ingredient} to the {temp} that safety requires. Send it through an operation that cooks."),
	structure.Unchilled:     msg("Raw {ingredient} waits unchilled for more than 2 hours in all. Choose an operation that chills, or a shorter time."),

	structure.Unused:          msg("No step uses {ingredient}."),
	structure.TimeoutsAssumed: msg("The times after which you are called to a step come from a rule, not from the recipe. You can change each."),
	structure.Empty:           msg("There is no operation at all. Open a step and add one."),
	structure.Invalid:         msg("This would not be a valid recipe."),
	structure.Refused:         msg("This kitchen cannot cook it."),
}

// A pointView is an open point in the page's language. Detail is the hub's, in English.
type pointView struct {
	Text, Detail string
	Blocks       bool
}

func (p *reviewPage) point(point structure.Point) pointView {
	band := ""
	if point.Band != nil {
		band = p.T("%s to %s", p.Temp(point.Band.Min), p.Temp(point.Band.Max))
	}
	sentence := p.T(pointSentences[point.Kind])
	if point.Kind == structure.Unlisted && point.Blocks {
		sentence = p.T("The ingredients do not list {words}, which needs a temperature check. Add it to the ingredient list and import the recipe again.")
	}
	view := pointView{Blocks: point.Blocks, Text: strings.NewReplacer(
		"{words}", p.T("“%s”", p.apart(point.Words)), "{ingredient}", p.foodName(point.Ingredient), "{temp}", p.Temp(point.TempC), "{band}", band,
	).Replace(sentence)}
	switch point.Kind {
	case structure.Refused:
		view.Text, view.Detail = view.Text+" "+p.Refusal(point.Reason), point.Words
	case structure.Invalid:
		view.Detail = point.Words
	}
	return view
}

// apart keeps the recipe's words in their own direction, within a sentence in the other.
func (p *reviewPage) apart(text string) string {
	if strings.HasPrefix(p.Review.Lang, "ar") == p.IsArabic() {
		return text
	}
	return "\u2068" + text + "\u2069"
}

func (p *reviewPage) written(text string) phrase { return phrase{p.Review.Lang, p.Prose(text)} }

func (p *reviewPage) foodName(ref string) string {
	all := p.Entry.Recipe().Ingredients
	if i := slices.IndexFunc(all, func(i recipe.Ingredient) bool { return i.Ref == ref }); i >= 0 {
		return p.apart(p.IngredientName(&all[i]).Text)
	}
	return ref
}

// result names what an action makes, by its step, its operation and its first food.
func (p *reviewPage) result(step int, a *structure.Action) string {
	name := p.Operation(a.Op)
	if ref := p.Review.FirstFood(a.ID); ref != "" {
		name += " · " + p.foodName(ref)
	}
	return p.T("Step %d (%s)", step, name)
}

func (p *reviewPage) controls(assessment structure.Assessment, action string) (said []string) {
	for _, c := range assessment.ControlsOf(action) {
		text := p.Check(c.Check())
		if c.Ingredient != "" {
			text += " (" + p.foodName(c.Ingredient) + ")"
		}
		said = append(said, text)
	}
	return said
}

// facts sum up an action's settings.
func (p *reviewPage) facts(a *structure.Action) (facts []string) {
	if a.Where != "" {
		facts = append(facts, p.Named(placeNames, string(a.Where)))
	}
	if a.TempC != nil {
		facts = append(facts, p.Temp(*a.TempC))
	} else if a.Heat != "" {
		facts = append(facts, p.Named(heatLevelNames, a.Heat))
	}
	if a.Covered {
		facts = append(facts, p.T("Lid on"))
	}
	least, _ := a.Time.Value()
	if most, _ := a.UpTo.Value(); most > least {
		facts = append(facts, p.T("%s to %s", p.Duration(least), p.Duration(most)))
	} else if least > 0 {
		facts = append(facts, p.Duration(least))
	}
	if a.Cue != "" {
		facts = append(facts, p.T("Done when: %s", p.Sense(a.Cue)))
	}
	if timeout := a.CallAfter(); timeout > 0 {
		facts = append(facts, p.T("Calls you after %s", p.Duration(timeout)))
	}
	if a.ByPerson {
		facts = append(facts, p.T("By a person"))
	}
	return facts
}

var (
	heatLevelOrder = []string{"very_low", "low", "medium_low", "medium", "medium_high", "high"}
	heatLevelNames = map[string]string{
		"very_low": msg("Very low heat"), "low": msg("Low heat"), "medium_low": msg("Medium-low heat"),
		"medium": msg("Medium heat"), "medium_high": msg("Medium-high heat"), "high": msg("High heat"),
	}
	placeOrder = []string{"pan", "pot", "wok", "oven", "grill"}
	placeNames = map[string]string{"pan": msg("Frying pan"), "pot": msg("Saucepan"), "wok": msg("Wok"), "oven": msg("Oven"), "grill": msg("Grill element")}

	amountUnitNames = map[string]string{
		"g": msg("grams"), "ml": msg("millilitres"), "pcs": msg("pieces"), "tsp": msg("teaspoons"), "tbsp": msg("tablespoons"), "cup": msg("cups"), "pinch": msg("pinches"),
	}
)
