package engine

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
	"github.com/cookwala/cookwala/internal/views"
)

// An smsView is one text message, and all that can be said of it without a program's records.
type smsView struct {
	Text, JSON string
	Samples    []views.Option
	Facts      []fact
	// Reply is the gateway's, if the text alone decides it.
	Reply   string
	Refused bool
	// Checks are those of a handover, for each way of keeping food that has a limit.
	Checks []storageCheck
}

type fact struct{ Name, Value string }

// A storageCheck has no Finding if it passes.
type storageCheck struct{ Storage, Finding string }

// MaxLength is that of the text box.
func (*smsView) MaxLength() int { return sms.MaxLength }

func smsPage(l *views.Locale, form url.Values) (views.Page, error) {
	v := &smsView{Text: form.Get("text"), Samples: []views.Option{
		{Value: sms.Offer.Example(), Label: l.T("A good offer")},
		{Value: "OFFER 36KG YOGURT C T9", Label: l.T("Food that is too warm")},
		{Value: "OFFER 12KG CHICKEN A", Label: l.T("Food that needs cold")},
		{Value: "OFER 36KG YOGURT C", Label: l.T("A typing mistake")},
		{Value: "HAND A7K 30 REJ 6 PACK T4.4", Label: l.T("Fetching the food")},
	}}
	if !form.Has("text") {
		v.Text = v.Samples[0].Value
	}
	m, lang := sms.Parse(v.Text), l.Tag.String()
	answer := reply.Offhand(m)
	if answer == nil && m.Command == sms.Offer {
		answer = reply.Unlisted(m)
	}
	if answer != nil {
		v.Reply, v.Refused = answer.In(lang), m.Command != sms.Help || m.Mistake != nil
	} else if m.Command == sms.Hand {
		v.Checks = storageChecks(l, m)
	}
	if m.OK {
		v.Facts = factsOf(l, m)
	}
	parsed, err := document.Marshal(m)
	v.JSON = string(parsed)
	return views.Page{Template: "sms-reader", Title: l.T("Try text messages"), Data: v}, err
}

func storageChecks(l *views.Locale, m sms.Message) (checks []storageCheck) {
	for _, storage := range []humanitarian.Storage{humanitarian.Chilled, humanitarian.Frozen, humanitarian.HotHeld} {
		check := storageCheck{Storage: l.Named(views.Terms["storage"], string(storage))}
		if m.Readings == nil { // a gateway asks for one however the food is kept
			check.Finding = l.T("A temperature is missing.")
		} else if failed := m.Findings(storage); failed != nil {
			check.Finding = reply.Finding(failed[0]).In(l.Tag.String())
		}
		checks = append(checks, check)
	}
	return checks
}

func factsOf(l *views.Locale, m sms.Message) (facts []fact) {
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, fact{name, value})
		}
	}
	weight := func(name string, kg *float64) {
		if kg != nil {
			add(name, l.T("%s kg", reply.Kilos(*kg)))
		}
	}
	count := func(name string, n *int) {
		if n != nil {
			add(name, strconv.Itoa(*n))
		}
	}
	add(l.T("Command"), string(m.Command))
	add(l.T("Code"), cmp.Or(m.Offer, m.ID, m.Distribution))
	add(l.T("Food"), m.Item)
	if weight(l.T("Weight"), m.Kg); m.All {
		add(l.T("Weight"), l.T("All of it"))
	}
	weight(l.T("Accepted"), m.KgAccepted)
	weight(l.T("Turned away"), m.KgRejected)
	add(l.T("Reason"), l.Named(views.Terms["reason"], string(m.Reason)))
	add(l.T("How it is kept"), l.Named(views.Terms["storage"], string(m.Storage)))
	for _, c := range m.Readings {
		add(l.T("Temperature"), l.Isolate(fmt.Sprintf("%v\u00a0°C", c))) // as typed: rounding could hide why it fails
	}
	if mark := m.DateMark; mark != nil {
		add(l.Named(views.Terms["date"], mark.Kind), dayAndMonth(l, mark.DayMonth))
	}
	add(l.T("Harvested"), dayAndMonth(l, m.Harvested))
	count(l.T("Meals"), m.Meals)
	count(l.T("People"), m.People)
	return facts
}

func dayAndMonth(l *views.Locale, date sms.DayMonth) string {
	day, month, ok := strings.Cut(string(date), "-")
	if !ok {
		return ""
	}
	return l.T("day %s of month %s", day, month)
}
