package console

import (
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

// mostRehearsed is how many messages a walkthrough can have. Its form carries
// them all, and each is played again with the next: the server keeps nothing.
const mostRehearsed = 24

func (c *Console) rescueSMSPages() []page {
	return []page{
		{pattern: "GET /rescue/sms", orgs: members, serve: c.walkthrough},
		{pattern: "POST /rescue/sms", orgs: members, serve: c.walkthrough},
		{pattern: "GET /rescue/numbers", orgs: coordinators, serve: func(v *visit) error { return c.showNumbers(v, gateway.Number{}, nil) }},
		{pattern: "POST /rescue/numbers", orgs: coordinators, serve: c.addNumber},
		{pattern: "POST /rescue/numbers/{id}/remove", orgs: coordinators, serve: c.removeNumber},
	}
}

type walkthroughView struct {
	*gateway.Rehearsal
	Script   []gateway.Line
	Start    int64
	Parts    []option
	Full     bool
	Hint     string
	Number   string
	Commands []commandHelp
	// Fresh is the index of the last message that was sent.
	Fresh int
}

type commandHelp struct{ Example, About string }

var commandWords = map[sms.Command]string{
	sms.Offer:  msg("Offer food: its weight, its name and how it is kept (A room, C chilled, F frozen, H hot). Add its temperature and its use-by day and month, if you know them."),
	sms.Farm:   msg("The same, for produce from a farm."),
	sms.Claim:  msg("Take an offer by its code. For a part, write the kilograms in place of ALL."),
	sms.Hand:   msg("When you have the food: the kilograms you accept and the temperature you measure. Add REJ 6 PACK if 6 kg are damaged."),
	sms.Dist:   msg("What your site has served today."),
	sms.Menu:   msg("What one of those meals gave, by the code in the reply to DIST."),
	sms.Cancel: msg("Withdraw your offer, or give up your claim."),
	sms.Help:   msg("Get these examples on your phone."),
}

var hintWords = map[sms.Command]string{
	sms.Offer: msg("Step 1 of 4: the shop has food left over, and offers it."),
	sms.Claim: msg("Step 2 of 4: the food bank has heard of the offer, and claims it."),
	sms.Hand:  msg("Step 3 of 4: the food bank fetches the food, weighs it and takes its temperature."),
	sms.Dist:  msg("Step 4 of 4: the food bank says what it has served."),
}

var partWords = map[gateway.Part]string{gateway.Shop: msg("Shop"), gateway.FoodBank: msg("Food bank")}

// PartName is for the lines of a walkthrough.
func (l *locale) PartName(part gateway.Part) string { return l.T(partWords[part]) }

func (*Console) walkthrough(v *visit) (err error) {
	start := v.present
	if seconds, err := strconv.ParseInt(v.PostFormValue("start"), 10, 64); err == nil && time.Unix(seconds, 0).Sub(start).Abs() < 7*24*time.Hour {
		start = time.Unix(seconds, 0).In(start.Location())
	}
	view := walkthroughView{Start: start.Unix(), Number: v.settings.SMS}
	parts, texts := v.PostForm["part"], v.PostForm["text"]
	for i := range min(len(parts), len(texts), mostRehearsed) {
		if part := gateway.Part(parts[i]); partWords[part] != "" && strings.TrimSpace(texts[i]) != "" {
			view.Script = append(view.Script, gateway.Line{Part: part, Text: texts[i]})
		}
	}
	if view.Rehearsal, err = app.RehearseSMS(v.Context(), start, v.lang.String(), view.Script); err != nil {
		return err
	}
	for i, line := range view.Lines {
		if !line.Inbound {
			view.Fresh = i
		}
	}
	view.Full, view.Hint = len(view.Script) == mostRehearsed, msg("The food has reached the plate. Try a message of your own, or one with a mistake in it.")
	if view.Next == nil {
		view.Next = &gateway.Line{Part: gateway.Shop}
	} else {
		view.Hint = hintWords[sms.Parse(view.Next.Text).Command]
	}
	for _, part := range []gateway.Part{gateway.Shop, gateway.FoodBank} {
		view.Parts = append(view.Parts, option{string(part), v.PartName(part), part == view.Next.Part})
	}
	for _, command := range sms.Commands {
		view.Commands = append(view.Commands, commandHelp{command.Example(), v.T(commandWords[command])})
	}
	return v.show("rescue-sms", v.T("Try text messages"), view)
}
