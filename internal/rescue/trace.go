package rescue

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Suspect is the food to look for. Every member that is set has to match.
type Suspect struct {
	Donor string `json:"donor,omitzero"`
	// Product is a GTIN, an ingredient id or part of a name.
	Product string `json:"product,omitzero"`
	Lot     string `json:"lot,omitzero"`
	// From and To are the first and the last day of the offers.
	From string `json:"from,omitzero"`
	To   string `json:"to,omitzero"`
}

func (s Suspect) String() string {
	var words []string
	for _, part := range [][2]string{{"donor", s.Donor}, {"product", s.Product}, {"lot", s.Lot}, {"from", s.From}, {"to", s.To}} {
		if part[1] != "" {
			words = append(words, part[0]+" "+part[1])
		}
	}
	return strings.Join(words, ", ")
}

func (s Suspect) check() error {
	if s.Donor == "" && fold(s.Product) == "" && fold(s.Lot) == "" {
		return Errorf(Invalid, "name a donor, a product or a lot")
	}
	if len(s.Donor) > 200 || len(s.Product) > 200 || len(s.Lot) > 200 {
		return Errorf(Invalid, "a donor, a product or a lot can have up to 200 characters")
	}
	for _, day := range []string{s.From, s.To} {
		if _, err := time.Parse(time.DateOnly, day); day != "" && err != nil {
			return Errorf(Invalid, "%.40q is not a date such as 2026-11-25", day)
		}
	}
	return nil
}

// lines returns the ids of an offer's suspect items. Food of the right donor or
// product whose lot nobody wrote down is suspect too.
func (s Suspect) lines(o *humanitarian.Offer) (ids []string) {
	if day := o.Day(); s.Donor != "" && s.Donor != o.Donor || day < s.From || s.To != "" && day > s.To {
		return nil
	}
	product, lot := fold(s.Product), fold(s.Lot)
	for i, item := range o.Items {
		isProduct := strings.Contains(fold(item.Name), product) || item.IngredientID == s.Product ||
			item.GTIN != "" && strings.TrimLeft(item.GTIN, "0") == strings.TrimLeft(product, "0")
		isLot := lot == "" || fold(item.Lot) == lot || fold(item.Lot) == "" && (s.Donor != "" || product != "")
		if isProduct && isLot {
			ids = append(ids, o.LineID(i))
		}
	}
	return ids
}

// fold drops what differs between two people's typing of one label: case,
// accents, spaces, punctuation and the script of the digits.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case '٠' <= r && r <= '٩':
			return r - '٠' + '0'
		case '۰' <= r && r <= '۹':
			return r - '۰' + '0'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// A Trace is where suspect food has gone.
type Trace struct {
	Suspect Suspect       `json:"suspect"`
	Offers  []TracedOffer `json:"offers"`
	Sites   []TracedSite  `json:"sites"`
}

func (t *Trace) sitesByOffer() map[string][]string {
	sites := map[string][]string{}
	for _, site := range t.Sites {
		for _, id := range site.Offers {
			sites[id] = append(sites[id], site.Org)
		}
	}
	return sites
}

// A TracedOffer is an offer, with its suspect items only.
type TracedOffer struct {
	ID    string              `json:"id"`
	Code  string              `json:"code,omitzero"`
	Donor string              `json:"donor"`
	State humanitarian.State  `json:"state"`
	Items []humanitarian.Item `json:"items"`
}

func tracedOffer(o *humanitarian.Offer, lines []string) TracedOffer {
	traced := TracedOffer{ID: o.ID, Code: o.Code, Donor: o.Donor, State: o.State}
	for _, id := range lines {
		item := *o.Line(id)
		item.LineID = id
		traced.Items = append(traced.Items, item)
	}
	return traced
}

// A TracedSite is an organization that has had some of the food.
type TracedSite struct {
	Org  string `json:"org"`
	Name string `json:"name,omitzero"`
	// Kg is what its handovers show. It may have had food that none shows.
	Kg            float64  `json:"kg"`
	Offers        []string `json:"offers"`
	Distributions []string `json:"distributions,omitzero"`
}

// Trace finds suspect food and the sites that have had it. It changes nothing.
func (v *View) Trace(s Suspect) (*Trace, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	t := tracer{Trace: &Trace{Suspect: s, Offers: []TracedOffer{}, Sites: []TracedSite{}}, sites: map[string]*TracedSite{}, found: map[string]bool{}}
	for o, err := range Each[humanitarian.Offer](v, Query{Org: s.Donor, From: s.From, To: s.To}) {
		if err == nil {
			err = t.follow(v, o)
		}
		if err != nil {
			return nil, err
		}
	}
	for served, err := range Each[humanitarian.Distribution](v, Query{}) {
		if err != nil {
			return nil, err
		}
		for _, id := range served.Offers {
			if t.found[id] {
				site := t.site(served.Org, id)
				site.Distributions = appendOnce(site.Distributions, served.ID)
			}
		}
	}
	for _, org := range slices.Sorted(maps.Keys(t.sites)) {
		member, err := v.store.Organization(v.ctx, org)
		if err != nil {
			return nil, err
		}
		site := t.sites[org]
		site.Name = cmp.Or(member, new(Organization)).Name
		slices.Sort(site.Offers)
		site.Offers = slices.Compact(site.Offers)
		t.Sites = append(t.Sites, *site)
	}
	return t.Trace, nil
}

type tracer struct {
	*Trace
	sites map[string]*TracedSite
	found map[string]bool
}

func (t *tracer) follow(v *View, o *humanitarian.Offer) error {
	lines := t.Suspect.lines(o)
	if lines == nil {
		return nil
	}
	t.Offers, t.found[o.ID] = append(t.Offers, tracedOffer(o, lines)), true

	custody, err := v.Custody(o)
	if err != nil {
		return err
	}
	for _, h := range custody.Handovers {
		for _, line := range h.Lines {
			if line.KgAccepted > 0 && slices.Contains(lines, line.LineID) {
				site := t.site(h.To, o.ID)
				site.Kg = kg(site.Kg).Add(kg(line.KgAccepted)).InexactFloat64()
			}
		}
	}
	// Once an offer has been fetched, its claimant may have what no handover shows.
	claim, err := v.ClaimOn(o)
	fetched := o.State == humanitarian.Collected || o.State == humanitarian.Delivered || o.State == humanitarian.Distributed
	if claim != nil && fetched && slices.ContainsFunc(lines, func(id string) bool {
		return custody.Waiting(id) > 0 || claim.Transporter != "" && custody.Held(claim.Transporter, id) > 0
	}) {
		t.site(claim.Claimant, o.ID)
	}
	return err
}

func (t *tracer) site(org, offer string) *TracedSite {
	site := cmp.Or(t.sites[org], &TracedSite{Org: org})
	t.sites[org], site.Offers = site, appendOnce(site.Offers, offer)
	return site
}

// appendOnce adds a value unless it was the last to be added.
func appendOnce(values []string, value string) []string {
	if len(values) > 0 && values[len(values)-1] == value {
		return values
	}
	return append(values, value)
}
