package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/impact"
	"github.com/cookwala/cookwala/internal/rescue/inspection"
	"github.com/cookwala/cookwala/trust"
)

type impactFlags struct {
	rescueFlags
	terms                impact.Terms
	packs                packFlag
	format, key, orgUnit string
	lang                 string
	asHTML               bool
}

func newRescueImpactCommand(e *env) *cobra.Command {
	var f impactFlags
	cmd := &cobra.Command{
		Use:   "impact [DIR...]",
		Short: "Sum up a period, each figure with its method",
		Long: `Sum up a period as an ImpactSummary, each figure with its method.

The records are the JSON documents in DIR, which may also be a file or - for
standard input. With no DIR they are those of the data folder, less the void
ones. Without --from and --to, the period is from the first record to the last.

The formats are text, json, html (a report to print, with charts), dhis2 (a data
value set, for one day, week, month, quarter or year) and epcis (the handovers as
GS1 EPCIS 2.0 events).`,
		Example: `  cookwala rescue impact november/ --json
  cookwala rescue impact --from 2026-11-01 --to 2026-11-30 --sign bank.key > summary.json
  cookwala rescue impact --from 2026-11-01 --to 2026-11-30 --format dhis2 --org-unit GIZA_NORTH`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.Flags().Changed("data") {
				return usageErrorf("give either a folder of documents or --data, not both")
			}
			if err := f.check(); err != nil {
				return usageError{err}
			}
			if len(args) > 0 {
				return f.ofFiles(e, args)
			}
			return f.ofProgram(cmd.Context(), e)
		},
	}
	f.register(cmd, "the ImpactSummary")
	f.packs.register(cmd, "those in force, or all for a DIR")
	flags := cmd.Flags()
	flags.StringVar(&f.terms.Period.From, "from", "", "the first `date`, such as 2026-11-01")
	flags.StringVar(&f.terms.Period.To, "to", "", "the last `date`")
	flags.StringVar(&f.terms.Org, "org", "", "the `organization` that the summary is in the name of; it filters nothing (default: the records' own)")
	flags.StringVar(&f.format, "format", "", "text, json, html, dhis2 or epcis (default text)")
	flags.BoolVar(&f.asHTML, "html", false, "the same as --format html")
	flags.StringVar(&f.lang, "lang", "en", "the `language` of the HTML report: en or ar")
	flags.StringVar(&f.key, "sign", "", "print the ImpactSummary, signed with the EdDSA key in this `file`")
	flags.StringVar(&f.orgUnit, "org-unit", "", "the `code` of the DHIS2 organisation unit (default: the organization)")
	return cmd
}

func (f *impactFlags) check() error {
	if f.asHTML {
		f.format = cmp.Or(f.format, "html")
	}
	if f.format == "" && (f.asJSON || f.key != "") {
		f.format = "json"
	}
	switch f.format = cmp.Or(f.format, "text"); {
	case !slices.Contains([]string{"text", "json", "html", "dhis2", "epcis"}, f.format):
		return fmt.Errorf("--format is text, json, html, dhis2 or epcis, not %q", f.format)
	case f.key != "" && f.format != "json":
		return fmt.Errorf("only an ImpactSummary can be signed; leave out --format %s", f.format)
	case f.asJSON && (f.format == "text" || f.format == "html"), f.asHTML && f.format != "html":
		return errors.New("ask for one format at a time")
	case f.lang != "en" && f.lang != "ar":
		return fmt.Errorf("--lang is en or ar, not %q", f.lang)
	case f.orgUnit != "" && f.format != "dhis2":
		return errors.New("--org-unit goes with --format dhis2")
	}
	return f.terms.Check()
}

func (f *impactFlags) ofFiles(e *env, paths []string) (err error) {
	if f.packs != nil {
		if f.terms.Packs, err = f.packs.load(e, nil); err != nil {
			return err
		}
	}
	records := e.impactRecords(paths)
	if f.format == "epcis" {
		return impact.WriteEPCIS(e.stdout, records, f.terms.Period, f.now.Time())
	}
	report, err := impact.Sum(records, f.terms)
	if errors.Is(err, impact.ErrNoPeriod) {
		return fmt.Errorf("%s: %w; only .json files are read, and a data folder is named with --data", strings.Join(paths, ", "), err)
	} else if err != nil {
		return err
	}
	if report.Summary.Org == impact.Unnamed {
		e.warnf("the records do not say whose summary this is; name the organization with --org")
	}
	return f.print(e, report, report.Summary.Org)
}

func (f *impactFlags) ofProgram(ctx context.Context, e *env) error {
	return f.view(ctx, func(v *rescue.View) error {
		if f.format == "epcis" {
			return impact.WriteEPCIS(e.stdout, impact.Stored(v, f.terms.Period), f.terms.Period, v.Now)
		}
		own, err := v.OwnPacks()
		if err == nil && f.packs != nil {
			f.terms.Packs, err = f.packs.load(e, own)
		}
		if err != nil {
			return err
		}
		report, err := impact.OfProgram(v, f.terms)
		if err != nil {
			return err
		}
		name := report.Summary.Org
		if org, err := v.Organization(name); err == nil { // it need not be a member
			name = org.Label()
		}
		return f.print(e, report, name)
	})
}

// impactRecords stops at a file that may be a record and cannot be counted,
// since the figures would be wrong with nothing to show it. A copy counts once.
func (e *env) impactRecords(paths []string) impact.Records {
	files := e.recordFiles(paths)
	return func(visit func(any) error) error {
		type first struct{ file, hash string }
		seen := map[string]first{}
		for f := range files {
			if f.problem != nil {
				return f.problem
			}
			record, err := inspection.Decode(f.doc)
			if err != nil {
				return err
			}
			if record == nil && f.named {
				return new(f.doc.Problem("/kind", "this is no Offer, Claim, Handover or Distribution"))
			}
			if id := recordName(record); id != "" {
				earlier, ok := seen[id]
				if ok && earlier.hash == f.doc.Hash() {
					continue
				} else if ok {
					return new(f.doc.Problem("/id", fmt.Sprintf("%s is a different document with this id; keep one of them", earlier.file)))
				}
				seen[id] = first{f.doc.Name(), f.doc.Hash()}
			}
			if err := visit(record); err != nil {
				return err
			}
		}
		return nil
	}
}

func recordName(record any) string {
	switch r := record.(type) {
	case *humanitarian.Offer:
		return r.Kind + r.ID
	case *humanitarian.Claim:
		return r.Kind + r.ID
	case *humanitarian.Handover:
		return r.Kind + r.ID
	case *humanitarian.Distribution:
		return r.Kind + r.ID
	}
	return ""
}

func (f *impactFlags) print(e *env, report *impact.Report, name string) error {
	s := report.Summary
	if *s.Documents == (humanitarian.Tally{}) {
		e.warnf("nothing is recorded from %s to %s", s.Period.From, s.Period.To)
	}
	switch {
	case f.key != "":
		return f.sign(e, s)
	case f.format == "json":
		return e.printJSON(s)
	case f.format == "html":
		return console.WriteImpact(e.stdout, report, name, f.lang)
	case f.format == "dhis2":
		set, err := impact.DHIS2(s, cmp.Or(f.orgUnit, s.Org))
		if err != nil {
			return err
		}
		return e.printJSON(set)
	}
	_, err := fmt.Fprint(e.stdout, impactText(s))
	return err
}

func (f *impactFlags) sign(e *env, s *humanitarian.ImpactSummary) error {
	signer, err := trust.ReadSigner(f.key)
	if err != nil {
		return err
	}
	if alg := signer.Record().Alg; alg != document.EdDSA {
		return fmt.Errorf("%s is an %s key, and the Humanitarian Profile signs with EdDSA; 'cookwala key' makes one", f.key, alg)
	}
	doc, err := document.Of(s.ID, s)
	if err != nil {
		return err
	}
	if doc, err = e.signChecked(signer, doc, &signFlags{key: f.key, now: f.now}); err != nil {
		return err
	}
	return e.writeDocument("-", doc)
}

var wordStart = regexp.MustCompile(`[A-Z]|[0-9]+`)

func impactText(s *humanitarian.ImpactSummary) string {
	var t table
	t.row("FIGURE\tVALUE\tN\tMETHOD")
	for _, f := range impact.Figures(s) {
		value := strings.Trim(string(f.Value), `"`) + " " + f.Unit
		if f.Method == impact.NotRecorded {
			value = "-"
		}
		t.row("%s\t%s\t%d\t%s: %s", strings.ToLower(wordStart.ReplaceAllString(f.Name, " $0")), value, *f.N, strings.ReplaceAll(f.Method, "_", " "), f.Source)
	}
	return fmt.Sprintf("%s, %s to %s\n\n%s\nWhat went wrong:\n  %s\nUnknowns:\n  %s\nPacks: %s\n", s.Org, s.Period.From, s.Period.To, t,
		strings.Join(s.WhatWentWrong, "\n  "), strings.Join(s.Unknowns, "\n  "), s.RulePack)
}
