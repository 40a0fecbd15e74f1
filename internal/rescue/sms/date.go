package sms

import (
	"regexp"
	"time"
)

// A DayMonth is a date without its year, as DD-MM.
type DayMonth string

func (d DayMonth) exists() bool {
	_, ok := d.in(2000, time.UTC) // a leap year
	return ok
}

func (d DayMonth) in(year int, zone *time.Location) (time.Time, bool) {
	t, err := time.Parse("02-01", string(d))
	date := time.Date(year, t.Month(), t.Day(), 12, 0, 0, 0, zone)
	return date, err == nil && date.Day() == t.Day()
}

// Nearest returns the date, as YYYY-MM-DD, in the year that puts it closest to
// now. There is none for a 29 February that is over half a year away.
func (d DayMonth) Nearest(now time.Time) (date string, ok bool) {
	least := 184 * 24 * time.Hour
	for year := now.Year() - 1; year <= now.Year()+1; year++ {
		if t, exists := d.in(year, now.Location()); exists && t.Sub(now).Abs() <= least {
			date, least = t.Format(time.DateOnly), t.Sub(now).Abs()
		}
	}
	return date, date != ""
}

var (
	markKinds = map[string]string{"UB": "use_by", "BB": "best_before"}
	markForm  = regexp.MustCompile(`^(UB|BB|HV)(\d\d)(\d\d)$`)
	// dateLook is wider: UB511, UB 5/11, (UB0511), EXP0511, USE BY 5 NOV.
	dateLook = regexp.MustCompile(`(?:^|[^\pL\d])(?:UB|BB|HV|` + useByWords + `|` + bestBeforeWords + `)[^\pL\d]*\d`)
)

const (
	useByWords      = `USE[ -]?BY|EXP|EXPIRY|EXPIRES|(?:ال)?صلاحي[ةه]|ينتهي`
	bestBeforeWords = `BEST[ -]?BEFORE`
)

func mark(word string) (prefix string, day DayMonth, ok bool) {
	found := markForm.FindStringSubmatch(word)
	if found == nil {
		return "", "", false
	}
	return found[1], DayMonth(found[2] + "-" + found[3]), true
}

// dropsDate reports whether the grammar would lose a date of an offer: by taking
// it for part of the food's name, or by letting a later mark replace a use-by.
func dropsDate(tokens []token, item string) bool {
	useBy := ""
	for _, t := range tokens {
		switch prefix, _, _ := mark(t.word); {
		case markKinds[prefix] != "" && useBy != "" && useBy != t.word:
			return true
		case prefix == "UB":
			useBy = t.word
		}
	}
	return dateLook.MatchString(joined(split(item)))
}
