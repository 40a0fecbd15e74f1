package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/conformance/vectors"
	"github.com/cookwala/cookwala/internal/conformance/wire"
	"github.com/cookwala/cookwala/trust"
)

type reportVerdict struct {
	OK       bool               `json:"ok"`
	Problems []document.Problem `json:"problems"`
	// VectorsCompared tells whether vectorsHash was checked against any, or
	// against the checks of the wire suite.
	VectorsCompared bool `json:"vectorsCompared"`
	// The rest is given only for a report that is believed.
	Claim   report.Claim `json:"claim,omitzero"`
	Subject string       `json:"subject,omitzero"`
	Status  string       `json:"status,omitzero"`
	Signer  string       `json:"signer,omitzero"`
}

func (e *env) verifyReport(f *conformanceFlags) error {
	doc, err := e.open(f.verify)
	if err != nil {
		return err
	}
	keys, err := e.believedKeys(&f.keys, trust.ForReports)
	if err != nil {
		return err
	}
	var actual *report.Run
	if f.vectors != "" {
		run, err := vectors.Run(f.vectors)
		if err != nil {
			return err
		}
		actual = &run
	}

	v := reportVerdict{Problems: conformance.VerifyReport(doc, keys, actual), VectorsCompared: actual != nil}
	var r report.ConformanceReport
	switch err := doc.Decode(&r); {
	case err != nil && v.Problems == nil:
		return err
	case err == nil && r.OverWire():
		v.VectorsCompared = true
		for _, flaw := range wire.Differences(&r) {
			v.Problems = append(v.Problems, doc.Problem(flaw.Pointer, flaw.Message))
		}
	}
	if v.OK = v.Problems == nil; v.OK {
		key, _ := keys.Find(r.Signature.Kid)
		v.Claim, v.Subject, v.Status, v.Signer = r.Claim, r.Subject.Name, r.Status, key.Owner()
	}
	if f.output.asJSON {
		err = e.printJSON(v)
	} else {
		_, err = io.WriteString(e.stdout, v.String())
	}
	if err == nil && !v.OK {
		return errRefused
	}
	return err
}

func (v reportVerdict) String() string {
	var text strings.Builder
	for _, p := range v.Problems {
		fmt.Fprintln(&text, p.Error())
	}
	if v.OK {
		fmt.Fprintln(&text, document.Printable(fmt.Sprintf("ok: %s claims %s (%s), signed by %s", v.Subject, v.Claim, v.Status, v.Signer)))
	}
	if v.OK && !v.VectorsCompared {
		fmt.Fprintln(&text, "Its vectorsHash was not compared with any vectors; --vectors does that.")
	}
	return text.String()
}
