package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/inspection"
)

// An inspected is the outcome of the humanitarian command.
type inspected struct {
	OK      bool                 `json:"ok"`
	Packs   []string             `json:"packs"`
	Results []*inspection.Result `json:"results"`
}

func newHumanitarianCommand(e *env) *cobra.Command {
	var (
		asJSON bool
		packs  packFlag
	)
	cmd := &cobra.Command{
		Use:   "humanitarian [--pack P] FILE...",
		Short: "Check food rescue documents against rule packs",
		Long: `Check offers, handovers and distributions against rule packs, screen them for
personal data, and compare the findings with those that they record.

A FILE holds a document or an array of them, and may be a folder, or - for
standard input. A handover needs its offer among the files.

The exit code is 1 for a block, for recorded findings that differ, and for a
document that is refused. Warnings do not change it.`,
		Example: `  cookwala humanitarian offer.json handover.json
  cookwala humanitarian --pack school-meals-basic --pack ours.json --json november/`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			set, err := packs.load(e, nil)
			if err != nil {
				return err
			}
			in := inspection.New(set)
			for f := range e.recordFiles(args) {
				switch {
				case f.problem != nil:
					in.AddUnreadable(*f.problem)
				case f.named || inspection.KindOf(f.doc) != "":
					in.Add(f.doc)
				}
			}
			out := inspected{OK: true, Packs: set.Refs(), Results: in.Results()}
			if len(out.Results) == 0 {
				return errors.New("found no document of the Humanitarian Profile; in a folder, only .json files are read")
			}
			for _, r := range out.Results {
				out.OK = out.OK && r.OK
			}
			if asJSON {
				err = e.printJSON(out)
			} else {
				_, err = fmt.Fprint(e.stdout, out.text())
			}
			if err == nil && !out.OK {
				return errRefused
			}
			return err
		},
	}
	packs.register(cmd, "basic-nutrition-food-safety")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {ok, packs, results: [{file, id, kind, ok, findings, mismatch, unchecked, problems}]}")
	return cmd
}

func (in inspected) text() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintln(&b, document.Printable(fmt.Sprintf(format, args...))) }
	list := func(what string, ids []string) {
		if len(ids) > 0 {
			line("  %s: %s", what, strings.Join(ids, ", "))
		}
	}
	for _, r := range in.Results {
		line("%s: %s", strings.TrimSpace(r.File+" "+r.Kind+" "+r.ID), inspectionVerdict(r))
		for _, f := range r.Findings {
			if f.LineID != "" {
				f.Detail = "line " + f.LineID + ", " + f.Detail
			}
			line("  %-5s %s: %s", f.Severity, f.Rule, f.Detail)
		}
		if r.Mismatch != nil {
			list("mismatch, found but not recorded", r.Mismatch.NotRecorded)
			list("mismatch, recorded but not found", r.Mismatch.NotFound)
		}
		list("recorded, but not checked by these packs", r.Unchecked)
		for _, p := range r.Problems {
			line("  %s: %s", p.Severity, p.Error())
		}
	}
	line("Packs: %s", strings.Join(in.Packs, ", "))
	return b.String()
}

func inspectionVerdict(r *inspection.Result) string {
	var faults []string
	if r.Err() != nil {
		faults = append(faults, "refused")
	}
	if r.Blocks() > 0 {
		faults = append(faults, "blocked")
	}
	if r.Mismatch != nil {
		faults = append(faults, "recorded findings differ")
	}
	if faults == nil {
		return "ok"
	}
	return strings.Join(faults, ", ")
}
