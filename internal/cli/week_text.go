package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/week"
)

var mealReasons = map[week.ReasonKind]string{
	week.Chosen: "your choice", week.UsesUp: "uses expiring", week.InStock: "all in stock", week.UsesStock: "mostly in stock",
	week.Lifted: "uses locally plentiful", week.Liked: "a liked cuisine", week.Cheaper: "cheaper than most", week.PassesPacks: "keeps the packs' rules",
	week.Variety: "adds variety", week.Scarce: "though it needs locally scarce", week.Repeat: "a repeat", week.Disliked: "though someone dislikes",
}

func foodsText(foods ...document.LangMap) string {
	var names []string
	for _, food := range foods {
		names = append(names, ingredient.Pick(food, "en").Text)
	}
	return strings.Join(names, ", ")
}

func sumText(m *document.Money) string {
	if m == nil {
		return ""
	}
	return m.Amount + " " + m.Currency
}

func foodCostText(c *week.Cost) string {
	switch {
	case c.Priced == nil:
		return fmt.Sprintf("unknown (unpriced foods: %d)", c.Unpriced)
	case c.Unpriced > 0:
		return fmt.Sprintf("at least %s (unpriced foods: %d)", sumText(c.Priced), c.Unpriced)
	case c.Estimated:
		return "about " + sumText(c.Priced)
	}
	return sumText(c.Priced)
}

func servingsText(d *week.Dish) string {
	if d.Batches > 1 {
		return fmt.Sprintf("%d x %.3g", d.Batches, d.Servings)
	}
	return fmt.Sprintf("%.3g", d.Servings)
}

// weekNotes gathers the places where each warning holds, so that it is said once.
type weekNotes struct {
	said  []string
	where map[string][]string
}

func (n *weekNotes) add(note, where string) {
	if n.where == nil {
		n.where = map[string][]string{}
	}
	if n.where[note] == nil {
		n.said = append(n.said, note)
	}
	if !slices.Contains(n.where[note], where) {
		n.where[note] = append(n.where[note], where)
	}
}

func (n *weekNotes) addHealth(health *week.Health, where string) {
	if health == nil {
		return
	}
	for _, f := range health.Findings {
		n.add("Warning, "+f.Rule, where)
	}
	var ids []string
	for _, f := range health.Unchecked {
		ids = append(ids, f.Rule)
	}
	if ids != nil {
		n.add("Unchecked, "+strings.Join(ids, ", "), where)
	}
}

func (n *weekNotes) addDish(d *week.Dish) {
	if d.Unverified {
		n.add("Unverified, from a catalog that nobody has signed", d.Recipe)
	}
	n.addHealth(d.Health, d.Recipe)
	if d.Budget == week.Missed {
		n.add("Over the budget for a meal", d.Recipe)
	}
	if d.Unmeasured != nil {
		n.add("See whether there is enough "+foodsText(d.Unmeasured...), d.Recipe)
	}
}

func (n *weekNotes) lines() (lines table) {
	for _, note := range n.said {
		lines.printableRow(note + ": " + strings.Join(n.where[note], ", "))
	}
	return lines
}

func weekText(plan *week.Plan) string {
	var (
		rows  table
		notes weekNotes
	)
	rows.row("DAY\tMEAL\tRECIPE\tSERVINGS\tWHY")
	for _, day := range plan.Days {
		for _, s := range day.Meals {
			if s.Dish == nil {
				rows.printableRow(string(day.Day), string(s.Meal), "-", "", map[bool]string{true: "TAKEN OUT: ", false: "NO DISH: "}[s.Removed]+s.Gap.Explain())
				continue
			}
			var why []string
			for _, r := range s.Reasons {
				why = append(why, strings.TrimSpace(mealReasons[r.Kind]+" "+foodsText(r.Foods...)))
			}
			rows.printableRow(string(day.Day), string(s.Meal), s.Dish.Recipe, servingsText(s.Dish), strings.Join(why, "; "))
			notes.addDish(s.Dish)
		}
		notes.addHealth(day.Health, string(day.Day))
	}
	return rows.String() + "\n" + append(weekTotals(plan), notes.lines()...).String()
}

var targetWords = map[week.Verdict]string{week.Met: "within", week.Missed: "OVER", week.Unknown: "not known to be within"}

func weekTotals(plan *week.Plan) (lines table) {
	if plan.Over {
		lines.row("The plan's last meal has passed; make another with 'cookwala week plan'.")
	}
	if plan.Unfilled > 0 {
		lines.row("Meals with no dish: %d", plan.Unfilled)
	}
	if s := plan.Spending; s != nil {
		line := "Cost of the food: " + foodCostText(&s.Cost)
		if s.Verdict != "" {
			line += fmt.Sprintf(", %s the budget of %s", targetWords[s.Verdict], sumText(s.PerWeek))
		}
		lines.printableRow(line)
	}
	w := plan.Waste
	line := fmt.Sprintf("Will expire unused: %.0f g", w.ExpectedG)
	var names []document.LangMap
	for _, food := range w.Foods {
		names = append(names, food.Names)
	}
	if w.Unweighed > 0 {
		line += fmt.Sprintf(" and %d of unknown weight", w.Unweighed)
	}
	if names != nil {
		line += " (" + foodsText(names...) + ")"
	}
	if w.TargetG != nil {
		line += fmt.Sprintf(", %s the target of %.0f g", targetWords[w.Verdict], *w.TargetG)
	}
	if w.RecentG != nil {
		line += fmt.Sprintf("; lately %.0f g a week was thrown away", *w.RecentG)
	}
	lines.printableRow(line)
	if plan.Packs != nil {
		lines.printableRow("Health packs: " + strings.Join(plan.Packs, ", "))
	}
	return lines
}

func ideasText(ideas *week.Ideas) string {
	if len(ideas.Ideas) == 0 {
		return "No recipe that the household may cook uses what is in stock.\n"
	}
	var (
		rows  table
		notes weekNotes
	)
	rows.row("RECIPE\tSERVINGS\tUSES EXPIRING\tLACKS")
	for _, idea := range ideas.Ideas {
		if d := idea.Dish; d != nil {
			rows.printableRow(d.Recipe, servingsText(d), cmp.Or(foodsText(idea.UsesUp...), "-"), cmp.Or(foodsText(d.Lacks...), "nothing"))
			notes.addDish(d)
		}
	}
	var totals table
	totals.row("Recipes that lack nothing: %d. Not shown: %d.", ideas.Ready, ideas.More)
	return rows.String() + "\n" + append(totals, notes.lines()...).String()
}

func shoppingText(list *week.List) string {
	if len(list.Lines) == 0 {
		return "There is nothing to buy.\n"
	}
	var rows, total table
	rows.row("FOOD\tAMOUNT\tFIRST NEEDED\tCOST")
	for _, line := range list.Lines {
		when := string(line.NeededOn)
		if line.Reorder {
			when = strings.TrimPrefix(when+", reorder", ", ")
		}
		rows.printableRow(foodsText(line.Names), cmp.Or(week.Amount(line.Qty, "en"), "not known"), when, sumText(line.Cost))
	}
	if list.Cost == nil {
		return rows.String()
	}
	total.printableRow("To pay: " + foodCostText(list.Cost))
	return rows.String() + "\n" + total.String()
}
