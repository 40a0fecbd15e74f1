package signal

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Region is a province or the like, or with Admin2 or PCode a part of one.
type Region struct {
	Country string `json:"country" is:"country"`
	Admin1  string `json:"admin1" maxLength:"80"`
	Admin2  string `json:"admin2,omitzero" maxLength:"80"`
	PCode   string `json:"pcode,omitzero" maxLength:"20"`
}

var (
	written = regexp.MustCompile(`^([A-Za-z]{2}) ?/ ?([^/ ][^/]{0,79}?)(?: ?/ ?([^/ ][^/]{0,79}))?$`)

	errRegion = errors.New("a region is a country's code and a province, such as EG/Cairo, or with a district EG/Cairo/Maadi; each name has up to 80 characters")
)

// ParseRegion reads one as [Region.String] writes it.
func ParseRegion(text string) (Region, error) {
	parts := written.FindStringSubmatch(tidy(text))
	if parts == nil || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return Region{}, errRegion
	}
	return Region{Country: strings.ToUpper(parts[1]), Admin1: parts[2], Admin2: parts[3]}, nil
}

func tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

func (r Region) String() string {
	return strings.TrimRight(strings.Join([]string{r.Country, tidy(r.Admin1), tidy(r.Admin2), r.PCode}, "/"), "/")
}

// Key is the same however a region's names are capitalised or spaced.
func (r Region) Key() string { return strings.ToLower(r.String()) }

// Coarse returns the province.
func (r Region) Coarse() Region { return Region{Country: r.Country, Admin1: r.Admin1} }

// IsFine reports whether r is only part of a province.
func (r Region) IsFine() bool { return r.Admin2 != "" || r.PCode != "" }
