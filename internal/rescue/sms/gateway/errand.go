package gateway

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// An errand is one command at the desk of the organization that sent it.
type errand struct {
	*rescue.Desk
	store Store
	org   *rescue.Organization
	m     sms.Message
}

// A refusal is a reply to a command that has changed nothing.
type refusal struct{ *reply.Reply }

func (r refusal) Error() string { return r.In("en") }

func refuse(p reply.Phrase, f reply.Facts) error { return refusal{reply.Say(p, f)} }

// run returns the reply, and whether the command was carried out.
func (e *errand) run() (r *reply.Reply, done bool, _ error) {
	work := map[sms.Command]func() (*reply.Reply, error){
		sms.Offer: e.offer, sms.Claim: e.claim, sms.Hand: e.hand, sms.Dist: e.dist, sms.Menu: e.menu, sms.Cancel: e.cancel,
	}[e.m.Command]
	err := e.Together(func() (err error) {
		r, err = work()
		return err
	})
	if ours, ok := errors.AsType[refusal](err); ok {
		return ours.Reply, false, nil
	}
	if cores, ok := errors.AsType[*rescue.Error](err); ok {
		return e.explain(cores), false, nil
	}
	return r, err == nil, err
}

// explain words a refusal by the core, whose own text is English and too long.
func (e *errand) explain(refused *rescue.Error) *reply.Reply {
	code, _, _ := strings.Cut(e.m.Offer+e.m.ID+e.m.Distribution, "-")
	switch refused.Code {
	case rescue.NotFound:
		return reply.Say(reply.UnknownCode, reply.Facts{Code: code})
	case rescue.Forbidden:
		return reply.Say(reply.NotYours, reply.Facts{Code: code})
	case rescue.IllegalMove:
		return reply.Say(reply.Stands[refused.State], reply.Facts{Code: code})
	case rescue.PersonalData:
		return reply.Say(reply.PersonalData, reply.Facts{})
	case rescue.Blocked:
		return reply.Say(reply.NotListed, reply.Facts{Finding: firstFinding(refused.Findings, humanitarian.Block)})
	}
	return reply.Say(reply.OutOfRange, reply.Facts{Example: e.m.Command.Example()})
}

func firstFinding(findings []humanitarian.Finding, severity humanitarian.Severity) string {
	if i := slices.IndexFunc(findings, func(f humanitarian.Finding) bool { return f.Severity == severity }); i >= 0 {
		return findings[i].Rule
	}
	return ""
}

// site returns the sender's, which offers and distributions cannot do without.
func (e *errand) site() (humanitarian.Site, error) {
	if e.org.Site == nil {
		return humanitarian.Site{}, refuse(reply.NoSite, reply.Facts{})
	}
	return *e.org.Site, nil
}

// find returns the offer of a code such as A7K or A7K-2, and the lines that it names.
func (e *errand) find(name string) (*humanitarian.Offer, []int, error) {
	code, line, named := strings.Cut(name, "-")
	o, err := e.Offer(code)
	if err != nil {
		return nil, nil, err
	}
	var all, chosen []int
	for i, label := range lineLabels(o) {
		if all = append(all, i); label == line {
			return o, []int{i}, nil
		}
		if !named || strings.EqualFold(o.LineID(i), line) {
			chosen = append(chosen, i)
		}
	}
	if chosen == nil {
		return nil, nil, refuse(reply.WhichLine, reply.Facts{Code: o.Code, Text: lineList(o, all)})
	}
	return o, chosen, nil
}

// lineLabels returns what follows the hyphen for each line: its id if all are
// small numbers, as those outlast a partial claim, or else its place.
func lineLabels(o *humanitarian.Offer) []string {
	ids, places := make([]string, len(o.Items)), make([]string, len(o.Items))
	for i := range o.Items {
		ids[i], places[i] = o.LineID(i), strconv.Itoa(i+1)
	}
	if slices.ContainsFunc(ids, func(id string) bool { return len(id) > 3 || strings.Trim(id, "0123456789") != "" }) {
		return places
	}
	return ids
}

func lineList(o *humanitarian.Offer, lines []int) string {
	var names []string
	labels := lineLabels(o)
	for _, i := range lines {
		names = append(names, o.Code+"-"+labels[i]+" "+reply.Clip(o.Items[i].Name, 14))
	}
	return strings.Join(names, ", ")
}

// label returns the name of an organization, which need not be a member.
func label(v *rescue.View, org string) (string, error) {
	o, err := v.Organization(org)
	switch {
	case rescue.Is(err, rescue.NotFound):
		return org, nil
	case err != nil:
		return "", err
	}
	return o.Label(), nil
}
