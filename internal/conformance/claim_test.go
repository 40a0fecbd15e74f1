package conformance

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

var reportDay = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

func catalogRun() *report.Run {
	passed := func(name string) report.Suite {
		return report.Suite{Name: name, FileHash: "sha256:" + name, Cases: []report.Case{
			{ID: "a", Outcome: report.Passed, Expected: 1},
			{ID: "b", Outcome: report.Passed, Expected: 2},
		}}
	}
	return &report.Run{Suites: []report.Suite{passed("hash"), passed("signature")}}
}

func signedReport(t *testing.T) (*document.Document, *trust.Signer) {
	t.Helper()
	signer, err := trust.GenerateKey(document.EdDSA, "", "", reportDay)
	if err != nil {
		t.Fatal(err)
	}
	declared, _, err := catalogRun().Declare("catalog", report.Subject{Name: "shelf"}, reportDay)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := SignReport(declared, signer, reportDay)
	if err != nil {
		t.Fatal(err)
	}
	return doc, signer
}

func wantMessages(t *testing.T, problems []document.Problem, want ...string) {
	t.Helper()
	if !slices.EqualFunc(problems, want, func(p document.Problem, part string) bool { return strings.Contains(p.Error(), part) }) {
		t.Errorf("got %v, want %q", problems, want)
	}
}

func TestSignedReportFitsThePublishedSchema(t *testing.T) {
	doc, _ := signedReport(t)
	if err := standardtest.Schema(t, publishedRef(KindReport))(doc.Bytes()); err != nil {
		t.Error(err)
	}
}

func TestVerifyReport(t *testing.T) {
	doc, signer := signedReport(t)
	keys := trust.Keyring{signer.Record()}
	for name, tc := range map[string]struct {
		pointer, value string // no value removes the member
		signAgain      bool
		want           []string
	}{
		"untouched":                {"/status", `"self_declared"`, false, nil},
		"edited":                   {"/subject/name", `"other"`, false, []string{"/hash: ", "bad_signature"}},
		"its hash edited":          {"/hash", `"sha256:` + strings.Repeat("0", 64) + `"`, false, []string{"/hash: "}},
		"its hash removed":         {"/hash", "", false, []string{"has no hash"}},
		"unsigned":                 {"/signature", "", false, []string{`"signature"`, "unsigned"}},
		"fewer passed, and no ids": {"/suites/0/passed", "1", true, []string{"has 1 of 2 passed"}},
		"more passed than ran":     {"/suites/0/passed", "3", true, []string{"has 3 of 2 passed"}},
		"failed ids":               {"/suites/0/failed", `["b"]`, true, []string{"has failures: b"}},
		"a suite cut down":         {"/suites/0", `{"suite": "hash", "total": 1, "passed": 1}`, true, []string{"has 2 cases, not 1"}},
		"a suite missing":          {"/suites/1", "", true, []string{`needs the suite "signature"`, "other vectors"}},
		"a suite twice":            {"/suites/1/suite", `"hash"`, true, []string{"needs the suite", "listed twice", "other vectors"}},
		"a wider claim":            {"/claim", `"recipe_publisher"`, true, []string{`needs the suite "envelope"`, `needs the suite "units"`}},
		"verified by no one":       {"/status", `"verified"`, true, []string{"verifier"}},
		"other inputs":             {"/x-fileHashes/hash", `"sha256:0"`, true, []string{"a file with other contents"}},
	} {
		t.Run(name, func(t *testing.T) {
			var value document.Raw
			if tc.value != "" {
				value = document.Raw(tc.value)
			}
			edited, err := doc.Edit(map[string]document.Raw{tc.pointer: value})
			if err == nil && tc.signAgain {
				edited, err = signer.Sign(edited, reportDay)
			}
			if err != nil {
				t.Fatal(err)
			}
			wantMessages(t, VerifyReport(edited, keys, catalogRun()), tc.want...)
		})
	}

	wantMessages(t, VerifyReport(doc, nil, nil), "unverified")
	other := catalogRun()
	other.Suites[0].Cases[0].Expected = 3
	wantMessages(t, VerifyReport(doc, keys, other), "other vectors")
}

func TestOnlyItsVerifierCertifiesAReport(t *testing.T) {
	doc, signer := signedReport(t)
	for verifier, want := range map[string][]string{signer.Record().Owner(): nil, "did:web:lab.example": {"wrong_actor"}} {
		edited, err := doc.Edit(map[string]document.Raw{"/status": document.Raw(`"certified"`), "/verifier": document.Raw(`"` + verifier + `"`)})
		if err == nil {
			edited, err = signer.Sign(edited, reportDay)
		}
		if err != nil {
			t.Fatal(err)
		}
		wantMessages(t, VerifyReport(edited, trust.Keyring{signer.Record()}, nil), want...)
	}
}
