package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/trust"
)

// A runOutput is what becomes of a conformance run, whatever was run.
type runOutput struct {
	asJSON              bool
	junit, report       string
	key, claim, subject string
	now                 nowFlag

	signer *trust.Signer
}

func (o *runOutput) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&o.asJSON, "json", false, "print the result as JSON")
	flags.StringVar(&o.junit, "junit", "", "also write the result to this `file` as JUnit XML")
	flags.StringVar(&o.report, "report", "", "also write a signed ConformanceReport to this `file`")
	flags.StringVar(&o.key, "key", "", "the `file` of the private key that signs the report")
	flags.StringVar(&o.claim, "claim", "", "the `class` that the report claims (default: verifier for vectors, otherwise executor)")
	flags.StringVar(&o.subject, "subject", "", "the `name` of what was tested, for the report")
	flags.Var(&o.now, "now", nowUsage)
}

// prepare finds the faults that would otherwise show only after the run.
func (o *runOutput) prepare() (err error) {
	claims := report.Claim("").Values()
	switch {
	case o.report == "-" || o.junit == "-":
		return usageErrorf("--report and --junit each take a file, as the result goes to standard output")
	case o.report == "" && o.key+o.claim+o.subject != "":
		return usageErrorf("--key, --claim and --subject go with --report FILE")
	case o.report == "":
		return nil
	case o.key == "":
		return usageErrorf("a report is signed: give a private key with --key")
	case o.claim != "" && !slices.Contains(claims, report.Claim(o.claim)):
		return usageErrorf("unknown claim %.80q (the claims are %s)", o.claim, strings.Trim(fmt.Sprint(claims), "[]"))
	}
	o.signer, err = trust.ReadSigner(o.key)
	return err
}

// finishRun prints a run and writes its files. The claim and the subject are
// for the report, unless the flags give others.
func (e *env) finishRun(run report.Run, o *runOutput, claim report.Claim, subject report.Subject) error {
	summary, err := run.Summary()
	if err != nil {
		return err
	}
	if o.asJSON {
		err = e.printJSON(summary)
	} else {
		_, err = io.WriteString(e.stdout, summary.String())
	}
	if o.junit != "" {
		err = errors.Join(err, e.writeJUnit(run, o.junit))
	}
	if o.report != "" {
		subject.Name = cmp.Or(o.subject, subject.Name)
		err = errors.Join(err, e.writeSignedReport(run, o, cmp.Or(report.Claim(o.claim), claim), subject))
	}
	if err == nil && summary.Failed > 0 {
		return errRefused
	}
	return err
}

func (e *env) writeJUnit(run report.Run, path string) error {
	data, err := run.JUnit()
	if err != nil {
		return err
	}
	return e.writeFile(path, data)
}

func (e *env) writeSignedReport(run report.Run, o *runOutput, claim report.Claim, subject report.Subject) error {
	now := o.now.Time()
	declared, leftOut, err := run.Declare(claim, subject, now)
	if err != nil {
		return fmt.Errorf("no report was written, as %w", err)
	}
	doc, err := conformance.SignReport(declared, o.signer, now)
	if err != nil {
		return err
	}
	if err := e.writeDocument(o.report, doc); err != nil {
		return err
	}
	note := fmt.Sprintf("Wrote %s, which claims %s.\n", o.report, claim)
	if leftOut != nil {
		note += fmt.Sprintf("Its suites and vectorsHash leave out what did not run and is no part of the claim: %s.\n", strings.Join(leftOut, ", "))
	}
	_, err = io.WriteString(e.stderr, printableLines(note))
	return err
}
