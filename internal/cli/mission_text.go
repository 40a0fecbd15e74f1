package cli

import (
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// missionHead is what a person needs at once: how it stands, and what to do.
func missionHead(a *account.Account, waiting *holder.Waiting) string {
	var text strings.Builder
	line := func(format string, args ...any) {
		fmt.Fprintln(&text, document.Printable(fmt.Sprintf(format, args...)))
	}
	line("%s: %s (%s)", a.ID, account.State(a.State)["en"], a.State)
	line("%s", a.Intent.Summary["en"])
	for _, dish := range a.Dishes() {
		line("Dish: %s", dish["en"])
	}
	if o := a.Outcome; o != nil {
		line("%s", strings.TrimSpace(fmt.Sprintf("Outcome: %s. %s", account.Result(o.Result)["en"], o.Why["en"])))
	}
	if a.State == mission.Draft {
		line("Follow it with: cookwala mission show %s", a.ID)
	}
	if waiting != nil {
		line("%s", a.Waits(waiting.For, waiting.Until)["en"])
	}
	if d := a.Delivery(); d != nil {
		if d.Expected && !d.Due.IsZero() {
			line("%s delivers by %s.", d.By["en"], a.Clock(d.Due))
		}
		if d.Expected && d.Code != "" {
			line("Whoever comes to the door has to say %s. Then: cookwala mission receive %s CODE", d.Code, a.ID)
		} else if d.Expected {
			line("When it has come: cookwala mission receive %s", a.ID)
		}
		if d.Simulated {
			line("The delivery is simulated: nothing really comes.")
		}
	}
	text.WriteString(floorText(a))
	if q := a.OpenQuestion(); q != nil {
		text.WriteString("\n" + questionText(a, q))
	}
	return text.String()
}

func questionText(a *account.Account, q *mission.Question) string {
	var rows table
	for _, o := range q.Options {
		rows.printableRow("", o.Text["en"], fmt.Sprintf("cookwala mission approve %s %s --question %s", a.ID, o.ID, q.ID))
	}
	return "Question: " + document.Printable(q.Text["en"]) + "\n" + rows.String() + document.Printable(a.Default(q)["en"]) + "\n"
}

func missionText(a *account.Account, waiting *holder.Waiting) string {
	var budget, timeline, seen, decisions, accounts table
	for _, b := range a.Bars() {
		filled := min(10, max(0, (b.Percent()+5)/10))
		budget.printableRow("", b.Name["en"], "["+strings.Repeat("#", filled)+strings.Repeat(".", 10-filled)+"]", fmt.Sprintf("%3d%%", b.Percent()), b.Text["en"])
	}
	for _, m := range a.Timeline() {
		timeline.printableRow("", a.Clock(m.At), m.Text["en"])
	}
	for _, s := range a.Sightings() {
		seen.printableRow("", s.Who["en"]+" ("+s.Role["en"]+")", s.Text()["en"])
	}
	if seen == nil {
		seen.printableRow("", "Nothing has left the home.")
	}
	for _, d := range a.Decisions {
		decisions.printableRow("", string(d.Class), a.Decider(d)["en"]+": "+a.Why(d)["en"])
	}
	for _, line := range a.Accounts() {
		accounts.printableRow("", line["en"])
	}
	return missionHead(a, waiting) + missionSection("Budget", budget) + missionSection("Timeline", timeline) + missionSection("Who saw what", seen) +
		missionSection("Decisions", decisions) + missionSection("Fees and disputes", accounts)
}

func missionSection(title string, rows table) string {
	if rows == nil {
		return ""
	}
	return "\n" + title + "\n" + rows.String()
}
