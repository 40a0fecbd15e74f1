package report

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"time"
)

func suite(name string, outcomes ...Outcome) Suite {
	s := Suite{Name: name}
	for i, outcome := range outcomes {
		s.Cases = append(s.Cases, Case{ID: string(rune('a' + i)), Outcome: outcome, Expected: i})
	}
	return s
}

func TestDeclare(t *testing.T) {
	hash, signature := suite("hash", Passed), suite("signature", Passed, Passed)
	for name, tc := range map[string]struct {
		claim   Claim
		suites  []Suite
		refusal string
		leftOut []string
	}{
		"all passed":            {claim: "catalog", suites: []Suite{hash, signature}},
		"another unsupported":   {claim: "catalog", suites: []Suite{hash, signature, suite("profiles/sms", Unsupported)}, leftOut: []string{"profiles/sms"}},
		"over the wire":         {claim: Executor, suites: []Suite{suite(Wire, Passed)}},
		"one failed":            {claim: "catalog", suites: []Suite{hash, suite("signature", Passed, Failed)}, refusal: `"signature" has failures: b`},
		"one unsupported":       {claim: "catalog", suites: []Suite{hash, suite("signature", Passed, Unsupported)}, refusal: "has 1 of 2 passed"},
		"one skipped":           {claim: Executor, suites: []Suite{suite(Wire+"/a", Passed), suite(Wire+"/b", Skipped)}, refusal: "has 0 of 1 passed"},
		"one without a verdict": {claim: "catalog", suites: []Suite{hash, suite("signature", "")}, refusal: "has 0 of 1 passed"},
		"another failed":        {claim: "catalog", suites: []Suite{hash, signature, suite("units", Failed, Skipped)}, refusal: `"units" has failures`},
		"a suite empty":         {claim: "catalog", suites: []Suite{hash, suite("signature")}, refusal: "is empty"},
		"a suite missing":       {claim: "catalog", suites: []Suite{hash}, refusal: `needs the suite "signature"`},
		"the wire for vectors":  {claim: Verifier, suites: []Suite{suite(Wire, Passed)}, refusal: `needs the suite "ledger"`},
		"a class with no suite": {claim: "agent", suites: []Suite{hash}, refusal: "no suite can bear out"},
	} {
		_, leftOut, err := Run{tc.suites}.Declare(tc.claim, Subject{Name: "hob"}, time.Time{})
		if (err != nil) != (tc.refusal != "") || err != nil && !strings.Contains(err.Error(), tc.refusal) || !slices.Equal(leftOut, tc.leftOut) {
			t.Errorf("%s: left out %v, error %v", name, leftOut, err)
		}
	}
}

func TestFilesHashCoversEverySuite(t *testing.T) {
	for _, name := range []string{"hash", "signature", "units"} {
		before, errBefore := Run{[]Suite{{Name: name, FileHash: "sha256:1"}}}.Summary()
		after, errAfter := Run{[]Suite{{Name: name, FileHash: "sha256:2"}}}.Summary()
		if errBefore != nil || errAfter != nil || before.FilesHash == after.FilesHash {
			t.Errorf("%s: both files give %s (%v, %v)", name, before.FilesHash, errBefore, errAfter)
		}
	}
}

func TestTextFromASubjectStaysText(t *testing.T) {
	const hostile = "\x1b[2J</failure>&\"\x00"
	run := Run{[]Suite{{Name: "wire", Cases: []Case{
		{ID: "a", Outcome: Passed},
		{ID: hostile, Outcome: Failed, Detail: hostile},
		{ID: "c", Outcome: Unsupported, Detail: hostile},
		{ID: "d", Outcome: Skipped, Detail: "not allowed"},
	}}}}

	summary, err := run.Summary()
	if text := summary.String(); err != nil || strings.ContainsAny(text, "\x1b\x00") ||
		!strings.Contains(text, "total 4, passed 1, failed 1, unsupported 1, skipped 1") || !strings.Contains(text, "1 skipped (not allowed)") {
		t.Errorf("got %q, %v", text, err)
	}

	data, err := run.JUnit()
	if err != nil {
		t.Fatal(err)
	}
	var got junitRun
	if err := xml.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	cases := got.Suites[0].Cases
	if got.junitCounts != (junitCounts{4, 1, 2}) || cases[0].Failure != nil || cases[0].Skipped != nil ||
		!strings.Contains(cases[1].Failure.Message, `</failure>&"`) || !strings.HasPrefix(cases[2].Skipped.Message, "unsupported") {
		t.Errorf("got %s", data)
	}
}
