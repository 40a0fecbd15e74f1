package conformance

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/trust"
)

// checkClaim only warns: a true record of a failed run is a valid document.
func checkClaim(c *checker, r *report.ConformanceReport) {
	for _, flaw := range r.Shortfalls() {
		c.warnf(slices.Collect(jsontext.Pointer(flaw.Pointer).Tokens()), "%s", flaw.Message)
	}
}

// SignReport signs r, provided that the outcome is a valid document.
func SignReport(r *report.ConformanceReport, signer *trust.Signer, now time.Time) (*document.Document, error) {
	doc, err := document.Of("", r)
	if err != nil {
		return nil, err
	}
	if doc, err = signer.Sign(doc, now); err != nil {
		return nil, err
	}
	if problems := VerifyReport(doc, trust.Keyring{signer.Record()}, nil); problems != nil {
		return nil, fmt.Errorf("the report would not verify: %s: %s", problems[0].Pointer, problems[0].Message)
	}
	return doc, nil
}

// VerifyReport lists every reason not to believe a ConformanceReport: its shape,
// its figures, its hash and signature and, if there are any to compare with, the
// vectors that it was made from.
func VerifyReport(doc *document.Document, keys trust.Keyring, vectors *report.Run) []document.Problem {
	var problems []document.Problem
	for _, p := range ValidateAs(KindReport, doc).Problems {
		p.Severity = document.SeverityError
		problems = append(problems, p)
	}
	add := func(pointer, message string) { problems = append(problems, doc.Problem(pointer, message)) }

	if stated := string(doc.At("/hash")); stated == "" {
		add("/hash", "the report has no hash")
	} else if stated != `"`+doc.Hash()+`"` {
		add("/hash", trust.HashMismatch.Explain())
	}
	verifier, _ := trust.Signatory(doc)
	switch reason := keys.Verify(doc, verifier); {
	case len(keys) == 0:
		add("/signature", "unverified: there is no key to check the signature with")
		problems[len(problems)-1].Suggestion = "give the signer's public key with --keys"
	case reason == trust.WrongActor:
		add("/signature", fmt.Sprintf("%s: the report names %.120q as its verifier, and the signing key is someone else's", reason, verifier))
	case reason != trust.OK && reason != trust.HashMismatch:
		add("/signature", fmt.Sprintf("%s: %s", reason, reason.Explain()))
	}
	// A report that cannot be decoded has failed its schema already.
	if r := new(report.ConformanceReport); vectors != nil && doc.Decode(r) == nil {
		for _, flaw := range r.Differences(*vectors) {
			add(flaw.Pointer, flaw.Message)
		}
	}
	return problems
}
