package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

const needsPage = "/rescue/needs"

func rescueNeedPages() []page {
	return slices.Concat(
		[]page{{pattern: "GET /rescue/needs", orgs: members, serve: func(v *visit) error { return v.showNeeds("", nil) }}},
		postingPages("need", (*postingForm).need),
		postingPages("pledge", (*postingForm).pledge),
		postingPages("vehicle", (*postingForm).vehicle),
	)
}

func postingPages[T rescue.Posting](noun string, read func(*postingForm, *rescue.View) (T, error)) []page {
	return []page{{pattern: "POST /rescue/needs/" + noun, orgs: members, serve: func(v *visit) error {
		err := v.once(func(d *rescue.Desk) (string, error) {
			f := &postingForm{visit: v}
			doc, err := read(f, &d.View)
			if err := cmp.Or(f.unread, err); err != nil {
				return "", err
			}
			_, err = rescue.Post(d, doc)
			return needsPage + "?saved=" + noun + "#" + noun + "s", err
		})
		if r := v.rebuffOf(err); r != nil {
			if advice := postingAdvice(r.Pointer); advice != "" && r.Message == v.T(rebuffWords[rescue.Invalid]) {
				r.Message = v.T(advice)
			}
			return v.showNeeds(noun, r)
		}
		return err
	}}, {pattern: "POST /rescue/needs/" + noun + "/withdraw", orgs: members, serve: func(v *visit) error {
		return v.once(func(d *rescue.Desk) (string, error) {
			_, err := rescue.Withdraw[T](d, v.PostFormValue("id"))
			return needsPage + "#" + noun + "s", err
		})
	}}}
}

// postingAdvice says how to mend a member, in words that can be translated.
func postingAdvice(pointer string) string {
	switch member, _, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/"); member {
	case "kg", "items", "capacityKg":
		return msg("Give kilograms above zero.")
	case "coldCapacityKg":
		return msg("For chilled or frozen food, say how many kilograms there is room for.")
	case "hours":
		return msg("Write the hours by the 24-hour clock, such as 09:00-17:00.")
	case "window", "available":
		return msg("Check the days. The last cannot be in the past, before the first, or more than 92 days after it.")
	case "windows":
		return msg("Give a day and hours that are still to come, such as 09:00-13:00.")
	}
	return ""
}

// A postingForm reads a posting from a form, and keeps the first number that it could not read.
type postingForm struct {
	*visit
	unread error
}

func (f *postingForm) org() string { return cmp.Or(f.PostFormValue("org"), f.member.ID) }

func (f *postingForm) text(field string) string { return strings.TrimSpace(f.PostFormValue(field)) }

// kg is nil for a field that was left empty.
func (f *postingForm) kg(field string) *float64 {
	if f.text(field) == "" {
		return nil
	}
	n, ok := f.number(field)
	// 1,000 is a tonne to some and a kilogram to others.
	if _, decimals, comma := strings.Cut(f.text(field), ","); (!ok || comma && len([]rune(decimals)) == 3) && f.unread == nil {
		f.unread = &rebuff{Message: f.T("Write kilograms as a plain number, such as 1200 or 12.5."), Detail: f.text(field)}
	}
	return &n
}

func (f *postingForm) kgOrZero(field string) float64 { return *cmp.Or(f.kg(field), new(0.0)) }

func (f *postingForm) hours() []string {
	return allocation.SplitHours(plainDigits.Replace(strings.ReplaceAll(f.text("hours"), ",", ";")))
}

func (f *postingForm) need(r *rescue.View) (n allocation.Need, err error) {
	n = allocation.Need{
		Kind: allocation.KindNeed, Org: f.org(), Hours: f.hours(), Note: f.text("note"),
		ColdCapacity: allocation.ColdCapacity{Chilled: f.kg("chilled-room"), Frozen: f.kg("frozen-room")},
	}
	for _, s := range humanitarian.Ambient.Values() {
		n.Kg.Set(s, f.kgOrZero(string(s)))
	}
	for _, day := range f.PostForm["day"] {
		n.Days = append(n.Days, allocation.Day(day))
	}
	switch len(n.Days) {
	case 0:
		return n, &rebuff{Message: f.T("Tick at least one day on which the site is open.")}
	case len(dayNames):
		n.Days = nil
	}
	n.Window, err = r.Period(f.text("from"), f.text("to"))
	return n, err
}

func (f *postingForm) pledge(r *rescue.View) (p allocation.Pledge, err error) {
	item := allocation.PledgedItem{Name: f.text("name"), Kg: f.kgOrZero("kg"), Storage: humanitarian.Storage(f.text("storage"))}
	p = allocation.Pledge{Kind: allocation.KindPledge, From: f.org(), Items: []allocation.PledgedItem{item}}
	p.Available, err = r.Period(f.text("from"), f.text("to"))
	return p, err
}

func (f *postingForm) vehicle(r *rescue.View) (v allocation.Vehicle, err error) {
	v = allocation.Vehicle{Kind: allocation.KindVehicle, Org: f.org(), Label: f.text("label"), Body: allocation.Body(f.text("body")), CapacityKg: f.kgOrZero("kg")}
	v.Windows, err = r.Shifts([]string{f.text("from")}, f.hours())
	return v, err
}

var (
	dayNames  = map[string]string{"sun": msg("Sunday"), "mon": msg("Monday"), "tue": msg("Tuesday"), "wed": msg("Wednesday"), "thu": msg("Thursday"), "fri": msg("Friday"), "sat": msg("Saturday")}
	bodyNames = map[string]string{
		"refrigerated": msg("Refrigerated van or truck"), "insulated": msg("With cool boxes or hot boxes"),
		"ambient": msg("No cooling"), "on_foot_or_bike": msg("On foot or by bicycle"),
	}
)

// A planView is what the pages on needs and shares have in common.
type planView struct {
	visit *visit
	Orgs  directory
}

// Moment is for timestamps that have been vetted.
func (p planView) Moment(t document.Timestamp) string { return p.visit.moment(timeOf(t)) }

// Period writes whole days as days.
func (p planView) Period(w humanitarian.Window) string {
	zone := p.visit.present.Location()
	from, to := timeOf(w.From).In(zone), timeOf(w.To).In(zone)
	if from.Day() == from.Add(-time.Second).Day() || to.Day() == to.Add(-time.Second).Day() {
		return p.visit.T("From %s until %s", p.visit.moment(from), p.visit.moment(to))
	}
	first, last := p.visit.Isolate(from.Format(time.DateOnly)), p.visit.Isolate(to.Add(-time.Second).Format(time.DateOnly))
	if first == last {
		return first
	}
	return p.visit.T("From %s until %s", first, last)
}

func (p planView) Body(b allocation.Body) string { return p.visit.Named(bodyNames, string(b)) }

func (p planView) Day(d allocation.Day) string { return p.visit.Named(dayNames, string(d)) }

func (planView) Storages() []humanitarian.Storage { return humanitarian.Ambient.Values() }

type needsView struct {
	planView
	Member   *rescue.Organization
	Saved    string
	Needs    []allocation.Need
	Pledges  []allocation.Pledge
	Vehicles []allocation.Vehicle
	Forms    map[string]*postingFields
}

// postingFields are a form as it is to be shown: empty, or as it was sent.
type postingFields struct {
	url.Values
	Rebuff *rebuff
	// Orgs are those that a coordinator can post for.
	Orgs, Days, Storages, Bodies []option
}

// A withdrawal is a button that ends a posting.
type withdrawal struct{ Noun, ID string }

// Withdrawal is nil unless the member may withdraw the posting.
func (n needsView) Withdrawal(noun, id, org string) *withdrawal {
	if !n.Member.Actor().ActsFor(org) {
		return nil
	}
	return &withdrawal{noun, id}
}

// Room is the cold room for a kind of food, in words, or "".
func (n needsView) Room(need allocation.Need, s humanitarian.Storage) string {
	if kg, _ := need.ColdCapacity.Of(s); kg != nil {
		return n.visit.T("room for %s", n.visit.Kg(*kg))
	}
	return ""
}

// showNeeds shows the form for a noun as it was sent, if that was turned down.
func (v *visit) showNeeds(refused string, why *rebuff) error {
	view := needsView{planView: planView{visit: v}, Member: v.member, Saved: v.URL.Query().Get("saved"), Forms: map[string]*postingFields{}}
	err := v.view(func(r *rescue.View) error {
		var errs [4]error
		view.Orgs, errs[0] = directoryOf(r)
		view.Needs, errs[1] = rescue.Postings[allocation.Need](r)
		view.Pledges, errs[2] = rescue.Postings[allocation.Pledge](r)
		view.Vehicles, errs[3] = rescue.Postings[allocation.Vehicle](r)
		return cmp.Or(errs[:]...)
	})
	if err != nil {
		return err
	}
	today := v.present.Format(time.DateOnly)
	for _, noun := range []string{"need", "pledge", "vehicle"} {
		f := &postingFields{Values: url.Values{"org": {v.member.ID}, "from": {today}, "to": {today}, "body": {string(allocation.Plain)}}}
		if noun == refused {
			f.Values, f.Rebuff = v.PostForm, why
		}
		v.fillChoices(f, noun, view.Orgs)
		if noun != "need" || v.member.Coordinator || v.member.Receives() {
			view.Forms[noun] = f
		}
	}
	return v.show("rescue-needs", v.T("Needs and pledges"), view)
}

func (v *visit) fillChoices(f *postingFields, noun string, orgs directory) {
	for _, o := range orgs {
		if v.member.Coordinator && !o.Disabled && (noun != "need" || o.Receives()) {
			f.Orgs = append(f.Orgs, option{o.ID, o.Label(), o.ID == f.Get("org")})
		}
	}
	slices.SortFunc(f.Orgs, func(a, b option) int { return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Value, b.Value)) })
	for _, d := range allocation.Day("").Values() {
		f.Days = append(f.Days, option{string(d), v.Named(dayNames, string(d)), f.Rebuff == nil || slices.Contains(f.Values["day"], string(d))})
	}
	for _, s := range humanitarian.Ambient.Values() {
		f.Storages = append(f.Storages, option{string(s), v.Term("storage", s), string(s) == f.Get("storage")})
	}
	for _, b := range allocation.Plain.Values() {
		f.Bodies = append(f.Bodies, option{string(b), v.Named(bodyNames, string(b)), string(b) == f.Get("body")})
	}
}
