package console

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sheet"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

const (
	// largestSheet is what can be read within one request's time.
	largestSheet = 4 << 20
	// mostPreviewed is how many records, or problems, a page lists.
	mostPreviewed = 30
)

func (c *Console) rescueSheetPages() []page {
	return []page{
		{pattern: "GET /rescue/upload", orgs: members, serve: showUpload},
		{pattern: "POST /rescue/upload", orgs: members, serve: c.upload, limit: largestSheet * 3 / 2}, // room for base64
		{pattern: "GET /rescue/templates/{file}", serve: downloadTemplate},
		{pattern: "GET /rescue/export", orgs: members, serve: downloadExport},
	}
}

var sheetNames = map[string]string{"offers": msg("Offers"), "handovers": msg("Handovers"), "distributions": msg("Distributions")}

func showUpload(v *visit) error {
	var kinds []option
	for _, t := range sheet.Templates {
		kinds = append(kinds, option{Value: t.Name, Label: v.T(sheetNames[t.Name])})
	}
	return v.show("rescue-upload", v.T("Spreadsheets"), struct {
		Kinds       []option
		Coordinator bool
	}{kinds, v.member.Coordinator})
}

// An uploadView carries its file in the form, so that the server keeps nothing
// until it is confirmed. A second confirmation adds nothing, like any repeat.
type uploadView struct {
	Name, Data string
	// Answers has the options that were given, and Asks those that are wanted, by their flags.
	Answers map[string]string
	Asks    map[string]bool

	Problems []cellNote
	Result   *sheet.Result
	Warnings []cellNote
	Notes    []string
	Saved    bool
	// More says that a list has been cut short.
	More bool

	Kind          string
	Offers        []*humanitarian.Offer
	Handovers     []*humanitarian.Handover
	Distributions []*humanitarian.Distribution
	Orgs          directory
}

// A cellNote is a problem with a lead in the page's language.
type cellNote struct {
	table.Problem
	Lead, Detail string
}

func (c *Console) upload(v *visit) error {
	view := &uploadView{Answers: map[string]string{}, Asks: map[string]bool{}, Saved: v.PostFormValue("confirm") != ""}
	data, err := v.uploaded(view)
	if err != nil {
		return err
	}
	for _, flag := range []string{table.OrderFlag, table.ZoneFlag, table.MarkFlag, table.SheetFlag} {
		view.Answers[flag] = strings.TrimSpace(v.PostFormValue(flag))
	}
	template, err := c.takeSheet(v, view, data)
	if problems, ok := errors.AsType[*table.Problems](err); ok {
		v.status, view.Saved, view.More = http.StatusUnprocessableEntity, false, len(problems.List) > mostPreviewed
		view.Problems = v.cellNotes(problems.List, template)
		for _, p := range problems.List {
			view.Asks[p.Option] = true
		}
	} else if err != nil {
		return err
	}
	return v.show("rescue-upload-preview", v.T("Spreadsheets"), view)
}

// uploaded returns the file that was chosen, or else the one that a preview carried.
func (v *visit) uploaded(view *uploadView) ([]byte, error) {
	view.Name = v.PostFormValue("name")
	content := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(v.PostFormValue("data")))
	if file, header, err := v.FormFile("file"); err == nil {
		defer file.Close()
		view.Name, content = header.Filename, file
	}
	data, err := io.ReadAll(content)
	switch {
	case err != nil:
		return nil, &trouble{http.StatusBadRequest, msg("The form did not arrive whole. Go back and send it again."), ""}
	case len(data) > largestSheet:
		return nil, &trouble{http.StatusRequestEntityTooLarge, v.T("That is over the limit of %s KiB. Nothing was saved.", v.Number(largestSheet>>10)), ""}
	}
	view.Data = base64.RawURLEncoding.EncodeToString(data)
	return data, nil
}

// takeSheet imports a file, or only tries to, and fills in what came of it.
func (c *Console) takeSheet(v *visit, view *uploadView, data []byte) (*sheet.Template, error) {
	a := view.Answers
	options, err := table.ParseOptions(a[table.OrderFlag], cmp.Or(a[table.ZoneFlag], v.settings.Zone), a[table.MarkFlag], a[table.SheetFlag])
	if err != nil { // the zone is the only one of them that can be mistyped
		return nil, &table.Problems{List: []table.Problem{{Message: "that is not a time zone", Option: table.ZoneFlag}}}
	}
	file, err := sheet.Read(view.Name, bytes.NewReader(data), options, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	view.Notes, view.Kind = file.Notes(), v.T(sheetNames[file.Template.Name])
	transact := c.Rescue.Try
	if view.Saved {
		transact = c.Rescue.Change
	}
	if err := transact(v.Context(), v.member.Actor(), func(d *rescue.Desk) (err error) {
		if view.Orgs, err = directoryOf(&d.View); err == nil {
			view.Result, err = file.Import(d)
		}
		return err
	}); err != nil {
		return file.Template, err
	}
	view.Warnings = v.cellNotes(view.Result.Warnings, file.Template)
	for doc := range file.Documents() {
		if view.More = len(view.Offers)+len(view.Handovers)+len(view.Distributions) == mostPreviewed; view.More {
			break
		}
		switch doc := doc.(type) {
		case *humanitarian.Offer:
			view.Offers = append(view.Offers, doc)
		case *humanitarian.Handover:
			view.Handovers = append(view.Handovers, doc)
		case *humanitarian.Distribution:
			view.Distributions = append(view.Distributions, doc)
		}
	}
	return file.Template, nil
}

// Written shows a time in the offset that it was read with, to be held against the sheet.
func (*uploadView) Written(t document.Timestamp) string {
	return timeOf(t).Format("2006-01-02 15:04 -07:00")
}

var (
	optionLeads = map[string]string{
		table.OrderFlag: msg("Which is the day and which is the month?"),
		table.ZoneFlag:  msg("Which time zone is meant?"),
		table.MarkFlag:  msg("Is this a decimal, or thousands?"),
		table.SheetFlag: msg("Which sheet of the workbook is meant?"),
	}
	typeLeads = map[table.Type]string{
		table.Text: msg("Check this cell."), table.Word: msg("Check this word."), table.Number: msg("Check this number."),
		table.Date: msg("Check this date."), table.Time: msg("Check this date and time."),
	}
)

// cellNotes takes nil for a file whose template is not known.
func (v *visit) cellNotes(problems []table.Problem, t *sheet.Template) (notes []cellNote) {
	for _, p := range problems[:min(len(problems), mostPreviewed)] {
		lead, detail := msg("Check this row."), v.Particulars(p.Message)+"."
		switch {
		case p.Option != "": // its remedy names a flag, for which the page has a field
			lead, p.Remedy = optionLeads[p.Option], ""
		case t == nil:
			lead = msg("This file does not follow a template.")
		case p.Column != "":
			lead = typeLeads[t.Columns[slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == p.Column })].Type]
		}
		if p.Remedy != "" {
			detail += " " + v.Particulars(p.Remedy) + "."
		}
		notes = append(notes, cellNote{p, v.T(lead), detail})
	}
	return notes
}

func downloadTemplate(v *visit) error {
	kind, format, _ := strings.Cut(v.PathValue("file"), ".")
	return v.downloadSheet(kind, "", table.Format(format), (*sheet.Template).WriteBlank)
}

// downloadExport gives a coordinator every record, and another member its own.
func downloadExport(v *visit) error {
	q := rescue.Query{From: v.FormValue("from"), To: v.FormValue("to")}
	for _, day := range []string{q.From, q.To} {
		if _, err := time.Parse(time.DateOnly, day); day != "" && (err != nil || day < q.From) {
			return &trouble{http.StatusUnprocessableEntity, msg("Give the first day and then the last, as in 2026-11-30."), ""}
		}
	}
	if !v.member.Coordinator {
		q.Org = v.member.ID
	}
	return v.downloadSheet(v.FormValue("kind"), v.present.Format("-2006-01-02"), table.Format(v.FormValue("format")), func(t *sheet.Template, w io.Writer, format table.Format) error {
		if format == table.CSV {
			_, _ = io.WriteString(w, "\uFEFF") // to a buffer; without it Excel garbles Arabic
		}
		return v.view(func(r *rescue.View) error { _, err := t.Export(w, format, r, q); return err })
	})
}

func (v *visit) downloadSheet(kind, suffix string, format table.Format, write func(*sheet.Template, io.Writer, table.Format) error) error {
	t := sheet.Named(kind)
	if t == nil || format != table.CSV && format != table.XLSX {
		return errNotFound
	}
	var data bytes.Buffer
	if err := write(t, &data, format); err != nil {
		return err
	}
	return v.download(t.Name+suffix+"."+string(format), format.MediaType(), data.Bytes())
}
