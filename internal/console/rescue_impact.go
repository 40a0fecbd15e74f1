package console

import (
	"bytes"
	"cmp"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/impact"
)

func (c *Console) rescueImpactPages() []page {
	return []page{
		{pattern: "GET /rescue/impact", orgs: members, serve: c.rescueImpact},
		{pattern: "GET /rescue/impact/summary", orgs: members, serve: c.rescueImpactSummary},
	}
}

type impactView struct {
	Period  humanitarian.Period
	Periods []periodLink
	Rebuff  *rebuff
	// Report is nil if nothing was recorded in the period.
	Report *impactReport
}

type periodLink struct{ Name, URL string }

func (c *Console) rescueImpact(v *visit) error {
	view := impactView{Periods: v.usualPeriods()}
	report, name, err := v.impact(&view.Period)
	switch view.Rebuff = v.rebuffOf(err); {
	case view.Rebuff != nil:
	case err != nil:
		return err
	case *report.Summary.Documents != humanitarian.Tally{}:
		view.Period, view.Report = report.Summary.Period, v.impactReport(report, name)
	}
	return v.show("rescue-impact", v.T("Impact"), view)
}

func (c *Console) rescueImpactSummary(v *visit) error {
	report, _, err := v.impact(new(humanitarian.Period))
	if v.rebuffOf(err) != nil {
		return &trouble{http.StatusUnprocessableEntity, badPeriod, ""}
	} else if err != nil {
		return err
	}
	return v.downloadJSON(report.Summary.ID+".json", report.Summary)
}

var badPeriod = msg("Choose two dates, the earlier one first.")

// impact reports on the period in the query, and names the program.
func (v *visit) impact(period *humanitarian.Period) (report *impact.Report, name string, err error) {
	*period = humanitarian.Period{From: v.FormValue("from"), To: v.FormValue("to")}
	terms := impact.Terms{Period: *period}
	if terms.Check() != nil {
		return nil, "", &rebuff{Message: v.T(badPeriod)}
	}
	err = v.view(func(r *rescue.View) error {
		orgs, errOrgs := directoryOf(r)
		report, err = impact.OfProgram(r, terms)
		name = orgs.Name(r.Settings.Org)
		return cmp.Or(errOrgs, err)
	})
	return report, name, err
}

func (v *visit) usualPeriods() []periodLink {
	link := func(name string, from time.Time, months int) periodLink {
		query := url.Values{"from": {from.Format(time.DateOnly)}, "to": {from.AddDate(0, months, -1).Format(time.DateOnly)}}
		return periodLink{name, "/rescue/impact?" + query.Encode()}
	}
	month := time.Date(v.present.Year(), v.present.Month(), 1, 0, 0, 0, 0, time.UTC)
	return []periodLink{
		link(v.T("This month"), month, 1),
		link(v.T("Last month"), month.AddDate(0, -1, 0), 1),
		link(v.T("This year"), month.AddDate(0, 1-int(month.Month()), 0), 12),
		{v.T("Since the beginning"), "/rescue/impact"},
	}
}

// WriteImpact writes the report of /rescue/impact as a file that needs no
// other, in the language nearest to lang.
func WriteImpact(w io.Writer, report *impact.Report, name, lang string) error {
	_, i := language.MatchStrings(languages, lang)
	l := locales[i][0]
	t, err := l.template("rescue-impact")
	if err != nil {
		return err
	}
	var html bytes.Buffer
	err = t.ExecuteTemplate(&html, "impact-file", struct {
		Lang   string
		RTL    bool
		Style  template.CSS
		Report *impactReport
	}{l.lang.String(), l.IsArabic(), template.CSS(static()["console.css"].Data), l.impactReport(report, name)})
	if err == nil {
		_, err = html.WriteTo(w)
	}
	return err
}
