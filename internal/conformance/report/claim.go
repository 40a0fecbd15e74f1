package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// A Claim is a class of conformance, or a profile.
type Claim string

// The claims that a run makes unless told otherwise.
const (
	Verifier Claim = "verifier"
	Executor Claim = "executor"
)

// Wire names the suite that tests an executor over HTTP. If it comes in parts,
// their names are this, a slash and more.
const Wire = "wire"

// classes gives the suites that bear out each claim. No suite bears out agent
// or fleet.
var classes = map[Claim][]string{
	Verifier:           {"disclosure", "dryrun", "envelope", "hash", "ledger", "signature", "transitions", "units"},
	Executor:           {"dryrun", "envelope", "transitions"},
	"recipe_publisher": {"envelope", "hash", "units"},
	"catalog":          {"hash", "signature"},
	"registry":         {"profiles/registry"},
	"household":        {"profiles/disclosure_policy"},
	"supply":           {"profiles/signal"},
	"humanitarian:H0":  {"profiles/sms"},
	"humanitarian:H1":  {"profiles/sms"},
	"humanitarian:H2":  {"profiles/sms"},
	"humanitarian:H3":  {"profiles/sms"},
	"agent":            nil,
	"fleet":            nil,
}

// Values lists the claims.
func (Claim) Values() []Claim { return slices.Sorted(maps.Keys(classes)) }

func isWire(suite string) bool { return suite == Wire || strings.HasPrefix(suite, Wire+"/") }

// restsOn reports whether a suite counts towards the claim.
func (c Claim) restsOn(suite string) bool {
	return slices.Contains(classes[c], suite) || c == Executor && isWire(suite)
}

// OverWire reports whether the report is of the wire suite, and not of vectors.
func (r *ConformanceReport) OverWire() bool {
	return slices.ContainsFunc(r.Suites, func(s Score) bool { return isWire(s.Suite) })
}

// A Flaw is a reason not to believe a report.
type Flaw struct{ Pointer, Message string }

// Shortfalls lists where the report's own figures fail to bear out its claim.
func (r *ConformanceReport) Shortfalls() []Flaw {
	var flaws []Flaw
	listed := map[string]bool{}
	for i, s := range r.Suites {
		message := s.shortfall()
		if listed[s.Suite] {
			message = "is listed twice"
		}
		if message != "" {
			flaws = append(flaws, Flaw{document.Pointer("suites", i), fmt.Sprintf("the suite %.80q %s", s.Suite, message)})
		}
		listed[s.Suite] = true
	}

	// Vectors cannot be put to a device over HTTP, so the wire suite stands in for them.
	if r.Claim == Executor && r.OverWire() {
		return flaws
	}
	if classes[r.Claim] == nil {
		flaws = append(flaws, Flaw{"/claim", fmt.Sprintf("no suite can bear out the claim %.80q", r.Claim)})
	}
	for _, suite := range classes[r.Claim] {
		if !listed[suite] {
			flaws = append(flaws, Flaw{"/suites", fmt.Sprintf("the claim %q needs the suite %q, which is missing", r.Claim, suite)})
		}
	}
	return flaws
}

func (s Score) shortfall() string {
	switch {
	case len(s.Failed) > 0:
		return "has failures: " + document.Clip(strings.Join(s.Failed, ", "), 300)
	case s.Total == 0:
		return "is empty"
	case s.Passed != s.Total:
		return fmt.Sprintf("has %d of %d passed", s.Passed, s.Total)
	}
	return ""
}

// Differences lists where the report was not made from the cases of actual,
// which may have more suites than the report.
func (r *ConformanceReport) Differences(actual Run) []Flaw {
	var flaws []Flaw
	var covered Run
	pins := r.pinnedFiles()
	for i, score := range r.Suites {
		flaw := func(format string, args ...any) {
			flaws = append(flaws, Flaw{document.Pointer("suites", i), fmt.Sprintf("the suite %.80q ", score.Suite) + fmt.Sprintf(format, args...)})
		}
		j := slices.IndexFunc(actual.Suites, func(s Suite) bool { return s.Name == score.Suite })
		if j < 0 {
			flaw("is not among the vectors")
			continue
		}
		suite := actual.Suites[j]
		if !slices.ContainsFunc(covered.Suites, func(s Suite) bool { return s.Name == suite.Name }) {
			covered.Suites = append(covered.Suites, suite)
		}
		if len(suite.Cases) != score.Total {
			flaw("has %d cases, not %d", len(suite.Cases), score.Total)
		}
		if pinned := pins[score.Suite]; pinned != "" && pinned != suite.FileHash {
			flaw("was run from a file with other contents")
		}
	}
	if hash, err := covered.VectorsHash(); err != nil || hash != r.VectorsHash {
		flaws = append(flaws, Flaw{"/vectorsHash", "the report was made from other vectors: these give " + hash})
	}
	return flaws
}
