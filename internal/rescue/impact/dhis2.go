package impact

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A DataValueSet is what DHIS2 imports at /api/dataValueSets. It names things by
// code, because their ids differ from one server to the next.
type DataValueSet struct {
	DataElementIDScheme string      `json:"dataElementIdScheme"`
	OrgUnitIDScheme     string      `json:"orgUnitIdScheme"`
	DataValues          []DataValue `json:"dataValues"`
}

// A DataValue is one figure.
type DataValue struct {
	DataElement string `json:"dataElement"`
	Period      string `json:"period"`
	OrgUnit     string `json:"orgUnit"`
	Value       string `json:"value"`
	Comment     string `json:"comment"`
}

// DHIS2 returns a summary's numbers for the organisation unit with a code. What
// is not recorded or is suppressed is left out, as a number would be untrue.
func DHIS2(s *h.ImpactSummary, orgUnit string) (*DataValueSet, error) {
	period, err := dhis2Period(s.Period)
	if err != nil {
		return nil, err
	}
	set := &DataValueSet{DataElementIDScheme: "CODE", OrgUnitIDScheme: "CODE"}
	for _, f := range Figures(s) {
		if n, ok := f.Number(); ok {
			comment := fmt.Sprintf("%s, %s: %s", f.Unit, f.Method, f.Source)
			set.DataValues = append(set.DataValues, DataValue{elementCode(f.Name), period, orgUnit, n.String(), comment})
		}
	}
	return set, nil
}

// elementCode makes CW_KG_RESCUED of kgRescued.
func elementCode(name string) string {
	var code strings.Builder
	code.WriteString("CW_")
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) || unicode.IsDigit(r) && !unicode.IsDigit(last) {
			code.WriteByte('_')
		}
		code.WriteRune(unicode.ToUpper(r))
		last = r
	}
	return code.String()
}

func dhis2Period(p h.Period) (string, error) {
	from, end := date(p.From), date(p.To).AddDate(0, 0, 1)
	months := func(n int) bool {
		return from.Day() == 1 && int(from.Month()-1)%n == 0 && from.AddDate(0, n, 0).Equal(end)
	}
	switch {
	case p.From == p.To:
		return from.Format("20060102"), nil
	case from.Weekday() == time.Monday && from.AddDate(0, 0, 7).Equal(end):
		year, week := from.ISOWeek()
		return fmt.Sprintf("%dW%d", year, week), nil
	case months(1):
		return from.Format("200601"), nil
	case months(3):
		return fmt.Sprintf("%dQ%d", from.Year(), (from.Month()+2)/3), nil
	case months(12):
		return from.Format("2006"), nil
	}
	return "", fmt.Errorf("DHIS2 has no period from %s to %s; choose one day, a week from Monday, or a calendar month, quarter or year", p.From, p.To)
}
