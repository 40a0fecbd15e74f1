package console

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
	"github.com/cookwala/cookwala/internal/views"
)

// mostRehearsed is how many messages a walkthrough can have. Its form carries
// them all, and each is played again with the next: the server keeps nothing.
const mostRehearsed = 24

var rehearsedParts = []gateway.Part{gateway.Shop, gateway.FoodBank}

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
	Script []gateway.Line
	Start  int64
	Parts  []option
	Full   bool
	Hint   string
	Number string
	// Fresh is the index of the last message that was sent.
	Fresh int
}

func (*Console) walkthrough(v *visit) (err error) {
	start := v.present
	if seconds, err := strconv.ParseInt(v.PostFormValue("start"), 10, 64); err == nil && time.Unix(seconds, 0).Sub(start).Abs() < 7*24*time.Hour {
		start = time.Unix(seconds, 0).In(start.Location())
	}
	view := walkthroughView{Start: start.Unix(), Number: v.settings.SMS}
	parts, texts := v.PostForm["part"], v.PostForm["text"]
	for i := range min(len(parts), len(texts), mostRehearsed) {
		if part := gateway.Part(parts[i]); slices.Contains(rehearsedParts, part) && strings.TrimSpace(texts[i]) != "" {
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
		view.Hint = views.SMSHint(view.Next.Text)
	}
	for _, part := range rehearsedParts {
		view.Parts = append(view.Parts, option{string(part), v.PartName(part), part == view.Next.Part})
	}
	return v.show("rescue-sms", v.T("Try text messages"), view)
}
