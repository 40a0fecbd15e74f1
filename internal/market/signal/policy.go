package signal

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// A Policy keeps signals from telling of one kitchen, or helping to fix a price.
type Policy struct {
	// LeastSources is for a province, and LeastFineSources for a part of one.
	LeastSources     int `json:"leastSources"`
	LeastFineSources int `json:"leastFineSources"`
	LeastDelayDays   int `json:"leastDelayDays"`
	// OwnClasses are the x- ids that are known to be classes and not products.
	OwnClasses []string `json:"ownClasses,omitzero"`
}

// Standard has the thresholds of the RFC, which calls them provisional.
func Standard() Policy { return Policy{LeastSources: 20, LeastFineSources: 100, LeastDelayDays: 7} }

// SourcesFor is how many a region's demand needs.
func (p Policy) SourcesFor(r Region) int {
	if r.IsFine() {
		return max(p.LeastSources, p.LeastFineSources)
	}
	return p.LeastSources
}

// A Reason names a rule of the policy.
type Reason string

// The reasons.
const (
	UnknownKind        Reason = "unknown_kind"
	TooFewSources      Reason = "too_few_sources"
	DelayTooShort      Reason = "delay_too_short"
	PricesNotAllowed   Reason = "prices_not_allowed"
	ClassLevelRequired Reason = "class_level_required"
	RegionTooFine      Reason = "region_too_fine"
	MustBeOpenToAll    Reason = "must_be_open_to_all"
)

// A Breach is one place where a signal breaks a rule.
type Breach struct {
	Reason  Reason
	Path    []string
	Message string
}

// Reasons lists those of some breaches in alphabetical order, each once.
func Reasons(breaches []Breach) []Reason {
	reasons := []Reason{}
	for _, b := range breaches {
		reasons = append(reasons, b.Reason)
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

// judged is what the policy reads. Any of it may be missing: that is the schema's business.
type judged struct {
	Kind        string             `json:"kind"`
	Region      Region             `json:"region"`
	Period      Period             `json:"period"`
	Class       string             `json:"ingredientClass"`
	Sources     float64            `json:"contributingSources"`
	DelayDays   float64            `json:"delayDays"`
	PublishedAt document.Timestamp `json:"publishedAt"`
}

// Check returns every breach. An error, which is a *document.Problem, means that
// a member is of the wrong type, so that there is nothing to judge.
func (p Policy) Check(doc *document.Document) (breaches []Breach, _ error) {
	tree, isObject := doc.Value().(map[string]any)
	if !isObject {
		return nil, new(doc.Problem("", "a signal is a JSON object"))
	}
	if region, has := tree["region"]; has && region == nil {
		return nil, new(doc.Problem("/region", "expected an object, found null"))
	}
	var s judged
	if err := doc.Decode(&s); err != nil {
		return nil, err
	}
	rule := func(reason Reason, broken bool, member, format string, args ...any) {
		if broken {
			breaches = append(breaches, Breach{reason, []string{member}, fmt.Sprintf(format, args...)})
		}
	}
	demand := s.Kind == KindDemand
	prices, saysPrices := tree["prices"]
	rule(UnknownKind, !demand && s.Kind != KindSupply, "kind", "a signal is a %s or a %s", KindDemand, KindSupply)
	rule(TooFewSources, demand && s.Sources < float64(p.LeastSources), "contributingSources", "demand needs at least %d sources", p.LeastSources)
	rule(DelayTooShort, demand && s.DelayDays < float64(p.LeastDelayDays), "delayDays", "demand must wait %d days after its week", p.LeastDelayDays)
	if published, err := s.PublishedAt.Value(); err == nil && demand {
		days, dated := s.Period.Delay(published)
		rule(DelayTooShort, dated && days < p.LeastDelayDays, "publishedAt", "the dates give a delay of %d days, and demand must wait %d after its week", days, p.LeastDelayDays)
	}
	rule(PricesNotAllowed, demand && saysPrices && prices == nil, "prices", `demand must say "none" here`)
	rule(ClassLevelRequired, !strings.HasPrefix(s.Class, ClassPrefix) && (!strings.HasPrefix(s.Class, "x-") || !slices.Contains(p.OwnClasses, s.Class)),
		"ingredientClass", "this is not known to be a class, such as %s; a signal never names a product", Legume)
	rule(RegionTooFine, s.Region.IsFine() && s.Sources < float64(p.LeastFineSources), "region", "a region finer than admin1 needs at least %d sources", p.LeastFineSources)
	rule(MustBeOpenToAll, s.Kind == KindSupply && tree["openToAll"] != true, "openToAll", "supply must be open to all")
	if path := findPrice(tree); path != nil {
		breaches = append(breaches, Breach{PricesNotAllowed, path, "a signal never has a price; take this member out"})
	}
	return breaches, nil
}

// ofMoney matches the names of members that hold a price, or are part of a sum of money.
var ofMoney = regexp.MustCompile(`(?i:price|pricing|currency|tariff)|((^|[^A-Za-z])cost|Cost|COST)[sS]?($|[^a-z])|سعر|أسعار`)

// findPrice returns the path of the first price at any depth, or nil.
func findPrice(tree any) []string {
	switch tree := tree.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			if value := tree[name]; value != nil && value != "none" && ofMoney.MatchString(name) {
				return []string{name}
			} else if below := findPrice(value); below != nil {
				return append([]string{name}, below...)
			}
		}
	case []any:
		for i, element := range tree {
			if below := findPrice(element); below != nil {
				return append([]string{strconv.Itoa(i)}, below...)
			}
		}
	}
	return nil
}
