package console

import (
	"net/url"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
)

func (c *Console) rescueTracePages() []page {
	return append(formPages("/rescue/recall", coordinators, recallForm), page{pattern: "GET /rescue/trace", orgs: coordinators, serve: c.rescueTrace})
}

func suspectOf(query url.Values) rescue.Suspect {
	get := func(name string) string { return strings.TrimSpace(query.Get(name)) }
	return rescue.Suspect{Donor: get("donor"), Product: get("product"), Lot: get("lot"), From: get("from"), To: get("to")}
}

func suspectQuery(s rescue.Suspect) string {
	return "?" + url.Values{"donor": {s.Donor}, "product": {s.Product}, "lot": {s.Lot}, "from": {s.From}, "to": {s.To}}.Encode()
}

func (l *locale) suspectWords(s rescue.Suspect, orgs directory) string {
	labelled := func(label, value string) string {
		if value == "" {
			return ""
		}
		return l.T(label, value)
	}
	return l.joined(s.Product, labelled(msg("lot %s"), s.Lot), labelled(msg("given by %s"), orgs.Name(s.Donor)), labelled(msg("from %s on"), s.From), labelled(msg("up to %s"), s.To))
}

type traceView struct {
	rescue.Suspect
	Donors []option
	Rebuff *rebuff
	Orgs   directory
	// Trace has the first of the offers, and Found counts them all.
	Trace *rescue.Trace
	Found int
	// Recall leads to recalling this food, unless that has been done.
	Recall   string
	Standing []standingRecall
}

type standingRecall struct{ What, Reason, When, Trace, Lift string }

func (*Console) rescueTrace(v *visit) error {
	view := traceView{Suspect: suspectOf(v.URL.Query())}
	view.Recall = "/rescue/recall" + suspectQuery(view.Suspect)
	err := v.view(func(r *rescue.View) (err error) {
		if view.Orgs, err = directoryOf(r); err != nil {
			return err
		}
		for _, o := range view.Orgs {
			view.Donors = append(view.Donors, option{Value: o.ID, Label: o.Label()})
		}
		v.sortOptions(view.Donors)
		recalls, err := r.Recalls()
		if err != nil {
			return err
		}
		for _, recall := range slices.Backward(recalls) {
			view.Standing = append(view.Standing, standingRecall{
				v.suspectWords(recall.Suspect, view.Orgs), recall.Reason, v.moment(timeOf(recall.At)),
				"/rescue/trace" + suspectQuery(recall.Suspect), recordPath(rescue.KindRecall, recall.ID) + "/void",
			})
			if recall.Suspect == view.Suspect {
				view.Recall = ""
			}
		}
		switch {
		case v.URL.RawQuery == "":
		case view.Donor+view.Product+view.Lot == "":
			return &rebuff{Message: v.T("Name a donor, a product or a lot.")}
		default:
			view.Trace, err = r.Trace(view.Suspect)
		}
		return err
	})
	if view.Rebuff = v.rebuffOf(err); view.Rebuff == nil && err != nil {
		return err
	}
	if t := view.Trace; t != nil {
		view.Found, t.Offers = len(t.Offers), t.Offers[:min(len(t.Offers), mostOnBoard)]
	}
	return v.show("rescue-trace", v.T("Trace and recall"), view)
}

func recallForm(f *form, r *rescue.View) error {
	v, suspect := f.v, suspectOf(f.v.URL.Query())
	orgs, err := directoryOf(r)
	f.Title, f.Submit, f.Dangerous, f.Back = v.T("Recall this food"), v.T("Recall this food"), true, "/rescue/trace"+suspectQuery(suspect)
	f.Lead = v.T("Its open offers are withdrawn, no more of it can be offered, and each site that has had some is alerted.")
	reason := f.reason(v.suspectWords(suspect, orgs))
	f.save = func(d *rescue.Desk) (string, error) {
		_, _, err := d.Recall(suspect, *reason)
		return f.Back, err
	}
	return err
}

// A recallNotice stands on the board of each organization that was alerted.
type recallNotice struct {
	Reason string
	Offers []rescue.TracedOffer
	More   bool
}

func recallNotices(r *rescue.View, org string) (notices []recallNotice, _ error) {
	const most = 10
	recalls, err := r.Recalls()
	if err != nil {
		return nil, err
	}
	for _, recall := range recalls {
		offers, err := r.Alerts(recall, org, most+1)
		if err != nil {
			return nil, err
		}
		if offers != nil {
			notices = append(notices, recallNotice{recall.Reason, offers[:min(len(offers), most)], len(offers) > most})
		}
	}
	return notices, nil
}
