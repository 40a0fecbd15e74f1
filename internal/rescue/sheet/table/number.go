package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Mark is what stands before a number's decimals.
type Mark string

// The marks.
const (
	Point Mark = "point"
	Comma Mark = "comma"
)

// Decimal returns a number exactly, as digits with a point, or "".
func (r *Row) Decimal(column string) string { return r.decimal(column, false) }

// Number reads 1234.5, "1 234,5" or "36 kg", in the digits of any script.
func (r *Row) Number(column string) (n float64, given bool) {
	n, err := strconv.ParseFloat(r.Decimal(column), 64)
	return n, err == nil
}

// Count reads a whole number that is not negative.
func (r *Row) Count(column string) (n int, given bool) {
	text := r.decimal(column, true)
	whole, fraction, _ := strings.Cut(text, ".")
	count, err := strconv.ParseUint(whole, 10, 31)
	if err != nil || strings.Trim(fraction, "0") != "" {
		if text != "" {
			r.Fail(column, fmt.Sprintf("%.40q is not a count", r.Text(column)), "write a whole number, 0 or more")
		}
		return 0, false
	}
	return int(count), true
}

func (r *Row) decimal(column string, whole bool) string {
	text := r.numeral(column)
	if r.Text(column) == "" {
		return ""
	}
	point, comma := spelled(text, Point), spelled(text, Comma)
	switch t := r.table; {
	case point == "" && comma == "":
		remedy := "write digits only"
		if units := t.place[column].Units; units != nil {
			remedy = "write a number, in " + units[0]
		}
		r.Fail(column, fmt.Sprintf("%.40q is not a number", r.Text(column)), remedy)
		return ""
	case point == "" || comma == "" || point == comma:
		return cmp.Or(point, comma)
	// A workbook stores its numbers with a point, wherever it was made.
	case t.book != nil && r.Text(column) == point:
		return point
	}
	switch mark := cmp.Or(r.table.options.Mark, r.table.shownMark()); {
	case mark == Point:
		return point
	case mark == Comma:
		return comma
	case whole && !strings.HasSuffix(text, "000"):
		return strings.NewReplacer(",", "", ".", "").Replace(text)
	// Where the point groups thousands, cells are not separated by commas.
	case r.table.separator == ',' && strings.Contains(text, "."):
		return point
	}
	r.fail(Problem{
		Column: column, Message: fmt.Sprintf("%q could be %s or %s", r.Text(column), point, comma),
		Remedy: "say which mark starts the decimals, with --" + MarkFlag + " point or --" + MarkFlag + " comma", Option: MarkFlag,
	})
	return ""
}

// numeral is a cell in plain digits, without its unit.
func (r *Row) numeral(column string) string {
	text := strings.ToLower(Plain(r.Text(column)))
	if text == "" {
		return ""
	}
	for _, unit := range r.table.place[column].Units {
		unit = strings.ToLower(unit)
		for _, rest := range []string{strings.TrimSuffix(text, unit), strings.TrimPrefix(text, unit)} {
			if rest = strings.TrimSpace(rest); rest != text && !strings.ContainsFunc(rest, isNotNumeral) {
				return rest
			}
		}
	}
	return text
}

func isNotNumeral(r rune) bool { return !strings.ContainsRune("0123456789+-.,'’٫٬ ", r) }

// shownMark is the mark of the numbers that can be read in one way only, if they agree.
func (t *Table) shownMark() Mark {
	if t.mark == nil {
		t.mark = new(agreed(t, func(row *Row, see func(Mark)) {
			for _, c := range t.Layout.Columns {
				if text := row.numeral(c.Name); c.Type == Number && strings.ContainsAny(text, ".,") {
					switch point, comma := spelled(text, Point), spelled(text, Comma); {
					case point != "" && comma == "":
						see(Point)
					case point == "" && comma != "":
						see(Comma)
					}
				}
			}
		}))
	}
	return *t.mark
}

// agreed goes through the table once more, and returns the one thing that look
// saw. It returns nothing if look saw none, or several.
func agreed[T comparable](t *Table, look func(*Row, func(T))) (one T) {
	seen := map[T]bool{}
	for r := range t.body() {
		if r.broken == nil && len(r.cells) <= t.width {
			look(&Row{table: t, cells: r.cells}, func(v T) { seen[v] = true })
		}
	}
	for v := range seen {
		if len(seen) == 1 {
			one = v
		}
	}
	return one
}

var (
	spellings = map[Mark]*regexp.Regexp{Point: spelling(`\.`, `,`), Comma: spelling(`,`, `\.`)}
	exponent  = regexp.MustCompile(`^-?\d(\.\d{1,20})?e[-+]?\d{1,2}$`)
)

// spelling allows groups of three, and India's of two.
func spelling(mark, group string) *regexp.Regexp {
	group = `[ '’٬` + group + `]`
	return regexp.MustCompile(`^([-+]?) ?(\d{0,15}|[1-9]\d{0,2}(?:` + group + `\d{3}){1,4}|[1-9]\d?(?:` + group + `\d\d){1,4}` + group + `\d{3})(?:[٫` + mark + `](\d{0,20}))?$`)
}

// spelled returns what text is if mark starts the decimals, or "" if it is then no number.
func spelled(text string, mark Mark) string {
	if len(text) <= 15 && strings.Trim(text, "0123456789") == "" && !strings.HasPrefix(text, "0") {
		return text
	}
	m := spellings[mark].FindStringSubmatch(text)
	if m == nil || m[2]+m[3] == "" {
		if !exponent.MatchString(text) {
			return ""
		}
		n, _ := strconv.ParseFloat(text, 64) // the syntax keeps it in range
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, m[2])
	return strings.TrimSuffix(strings.TrimPrefix(m[1], "+")+cmp.Or(strings.TrimLeft(digits, "0"), "0")+"."+m[3], ".")
}
