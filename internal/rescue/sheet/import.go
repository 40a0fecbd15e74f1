package sheet

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

const (
	batchSize   = 250
	maxWarnings = 100
)

// A Result says what an import did, or would do.
type Result struct {
	// Kind is the template's name.
	Kind string `json:"kind"`
	Rows int    `json:"rows"`
	// Added and Repeated count documents. Expired counts the offers among the
	// added whose window had closed.
	Added    int `json:"added"`
	Repeated int `json:"repeated"`
	Expired  int `json:"expired"`
	// Warnings are the first hundred, and MoreWarnings counts the others.
	Warnings     []table.Problem `json:"warnings"`
	MoreWarnings int             `json:"moreWarnings,omitzero"`
	Notes        []string        `json:"notes"`
}

// Import adds every document that the program lacks. If the error is
// *table.Problems, the caller's transaction has to be given up.
func (f *File) Import(d *rescue.Desk) (*Result, error) {
	members, err := readRoll(&d.View)
	if err != nil {
		return nil, err
	}
	return f.run(d.Context(), func(e *entry) (kept, error) {
		members.check(e)
		return e.keep(d)
	})
}

// Rehearse is Import for a transaction that will be given up. A handover of an
// offer that is not there draws only a warning, as it does from Check.
func (f *File) Rehearse(d *rescue.Desk) (*Result, error) {
	members, err := readRoll(&d.View)
	if err != nil {
		return nil, err
	}
	return f.run(d.Context(), func(e *entry) (kept, error) {
		members.check(e)
		k, err := e.keep(d)
		if rescue.Is(err, rescue.NotFound) {
			e.warnings, err = append(e.warnings, document.Problem{Pointer: "/offer", Message: err.Error(), Suggestion: importOffersFirst}), nil
		}
		return k, err
	})
}

const importOffersFirst = "import its offer first"

// Check finds what can be found without a program. Offers are held against the
// packs that a new one would have.
func (f *File) Check(ctx context.Context) (*Result, error) {
	rules := pack.Every()
	result, err := f.run(ctx, func(e *entry) (k kept, err error) {
		if o, ok := e.doc.(*humanitarian.Offer); ok {
			k.findings = rules.Offer(o)
		}
		if slices.ContainsFunc(k.findings, func(f humanitarian.Finding) bool { return f.Severity == humanitarian.Block }) {
			err = &rescue.Error{Code: rescue.Blocked, Findings: k.findings}
		}
		return k, err
	})
	if err == nil && f.Template == Handovers {
		result.Notes = append(result.Notes, "there are no records here, so the handovers were not checked against their offers")
	}
	return result, err
}

// run has one batch vetted on the other cores while it keeps the one before. It
// goes on after a refusal, so that all of a sheet's problems come out at once.
func (f *File) run(ctx context.Context, keep func(*entry) (kept, error)) (*Result, error) {
	result := &Result{Kind: f.Template.Name, Rows: f.rows}
	done := 0
	finish := func(batch []*entry) error {
		for _, e := range batch {
			done += len(e.rows)
			if err := f.settle(e, keep, result); err != nil {
				return err
			}
		}
		f.progress(done, f.rows)
		return ctx.Err()
	}
	var ready []*entry
	for groups := range slices.Chunk(f.inTurn(), batchSize) {
		batch, vetting := f.prepare(groups)
		err := finish(ready)
		if vetting.Wait(); err != nil {
			return nil, err
		}
		if ready = batch; f.table.Full() {
			break
		}
	}
	if err := finish(ready); err != nil {
		return nil, err
	}
	if err := f.table.Err(); err != nil {
		return nil, err
	}
	result.Notes = slices.Clone(f.Notes())
	return result, nil
}

func (f *File) prepare(groups [][]*table.Row) ([]*entry, *sync.WaitGroup) {
	batch, sound := make([]*entry, len(groups)), make(chan *entry, len(groups))
	for i, rows := range groups {
		if batch[i] = f.Template.read(rows); !batch[i].failed() {
			sound <- batch[i]
		}
	}
	close(sound)
	var vetting sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 4) {
		vetting.Go(func() {
			for e := range sound {
				f.Template.vet(f.Template, e)
			}
		})
	}
	return batch, &vetting
}

// settle returns only an error that is not the sheet's fault.
func (f *File) settle(e *entry, keep func(*entry) (kept, error), result *Result) error {
	if e.failed() {
		return nil
	}
	k, err := kept{}, e.refusal
	if err == nil {
		k, err = keep(e)
	}
	if refusal, ok := errors.AsType[*rescue.Error](err); ok {
		f.refuse(e, refusal)
		return nil
	}
	switch {
	case err != nil:
		return err
	case k.repeated:
		result.Repeated++
		return nil
	case k.expired:
		result.Expired++
	}
	result.Added++
	warn := func(row *table.Row, column, message, remedy string) {
		if len(result.Warnings) == maxWarnings {
			result.MoreWarnings++
			return
		}
		result.Warnings = append(result.Warnings, f.table.Place(table.Problem{Row: row.Line, Column: column, Message: message, Remedy: remedy}))
	}
	for _, p := range e.warnings {
		if p.Pointer == "/people" { // vetting has done what it asks for
			p.Message = "some counts were left out, because one under ten would have followed from them"
		}
		row, column := e.locate(f.Template, p.Pointer)
		warn(row, column, p.Message, p.Suggestion)
	}
	for _, finding := range k.findings {
		row, column := e.locateFinding(f.Template, finding)
		warn(row, column, fmt.Sprintf("%s: %s", finding.Rule, finding.Detail), "")
	}
	return nil
}

// refuse turns a refusal into problems with the cells that it is about.
func (f *File) refuse(e *entry, refusal *rescue.Error) {
	for _, p := range refusal.Problems {
		if p.Severity == document.SeverityError {
			row, column := e.locate(f.Template, p.Pointer)
			row.Fail(column, p.Message, p.Suggestion)
		}
	}
	for _, finding := range refusal.Findings {
		if finding.Severity == humanitarian.Block {
			row, column := e.locateFinding(f.Template, finding)
			row.Fail(column, fmt.Sprintf("%s: %s", finding.Rule, finding.Detail), "this food cannot be offered: correct the row or delete it")
		}
	}
	if e.failed() {
		return
	}
	pointer, remedy := refusal.Pointer, ""
	switch {
	case pointer != "":
	case refusal.Code == rescue.Forbidden:
		pointer = map[*Template]string{Offers: "/donor", Handovers: "/to", Distributions: "/org"}[f.Template]
	case refusal.Code == rescue.NotFound:
		pointer, remedy = "/offer", importOffersFirst
	default:
		pointer = "/offer"
	}
	row, column := e.locate(f.Template, pointer)
	row.Fail(column, refusal.Detail, remedy)
}
