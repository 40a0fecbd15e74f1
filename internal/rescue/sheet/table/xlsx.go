package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// The limits on what a workbook unpacks to. Cells are streamed, but the other
// parts are parsed whole.
const (
	maxUnpacked = 256 << 20
	maxPart     = 8 << 20
	maxSheets   = 100
	maxParts    = 10_000
)

type workbook struct {
	file     *excelize.File
	from1904 bool
}

func damaged(cause any) *Problem {
	return &Problem{Message: fmt.Sprintf("this is not a readable xlsx workbook: %.100v", cause), Remedy: "save it again as .xlsx or as CSV"}
}

// guarded turns a panic over a malformed workbook into a problem.
func guarded(read func() error) (p *Problem) {
	defer func() {
		if cause := recover(); cause != nil {
			p = damaged(cause)
		}
	}()
	if err := read(); err != nil {
		return damaged(err)
	}
	return nil
}

func (t *Table) openWorkbook(data []byte, layouts []*Layout) {
	var sheets []string
	archive, p := openArchive(data)
	if p == nil {
		p = guarded(func() error {
			data, err := withoutPictures(archive, data)
			if err != nil {
				return err
			}
			file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxPart})
			if file != nil {
				t.book = &workbook{file: file}
			}
			if err != nil {
				return err
			}
			sheets, err = t.book.prepare(t.options.Sheet)
			return err
		})
	}
	if p != nil {
		t.add(*p)
		return
	}
	var tables []string
	for _, sheet := range sheets {
		g := t.book.grid(sheet)
		if h := findHeader(g, layouts); h.layout != nil {
			t.grid, t.header, tables = g, h, append(tables, sheet)
		} else {
			t.Notes = append(t.Notes, fmt.Sprintf("the sheet %q has no known header and was ignored", sheet))
		}
	}
	switch {
	case sheets == nil && t.options.Sheet != "":
		t.add(Problem{Message: fmt.Sprintf("there is no sheet %q", t.options.Sheet), Remedy: fmt.Sprintf("choose one of %q", t.book.file.GetSheetList()), Option: SheetFlag})
	case len(tables) > 1:
		t.add(Problem{Message: fmt.Sprintf("the sheets %q each have a table", tables), Remedy: "choose one with --" + SheetFlag, Option: SheetFlag})
	}
}

func openArchive(data []byte) (*zip.Reader, *Problem) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	return archive, checkSizes(archive)
}

// withoutPictures leaves out the large parts that hold no cells. excelize would
// keep them in memory, at three times their size.
func withoutPictures(archive *zip.Reader, data []byte) ([]byte, error) {
	isPicture := func(part *zip.File) bool {
		return part.UncompressedSize64 > maxPart && itemDepth(strings.ToLower(part.Name)) == 0
	}
	if !slices.ContainsFunc(archive.File, isPicture) {
		return data, nil
	}
	var rest bytes.Buffer
	w := zip.NewWriter(&rest)
	for _, part := range archive.File {
		if !isPicture(part) {
			if err := w.Copy(part); err != nil {
				return nil, err
			}
		}
	}
	err := w.Close()
	return rest.Bytes(), err
}

// checkSizes can believe the archive's directory: archive/zip fails a part that
// turns out larger than it says.
func checkSizes(archive *zip.Reader) *Problem {
	if len(archive.File) > maxParts {
		return damaged(fmt.Sprintf("it has more than the limit of %d parts", maxParts))
	}
	var total uint64
	for _, part := range archive.File {
		name, limit := strings.ToLower(part.Name), uint64(maxUnpacked)
		if ext := path.Ext(name); itemDepth(name) == 0 && (ext == ".xml" || ext == ".rels") {
			limit = maxPart
		}
		if total += part.UncompressedSize64; part.UncompressedSize64 > limit || total > maxUnpacked {
			if part.UncompressedSize64 <= limit {
				limit = maxUnpacked
			}
			return &Problem{Message: fmt.Sprintf("the workbook unpacks to more than the limit of %d MiB, at %.60q", limit>>20, part.Name), Remedy: "save the table as CSV"}
		}
	}
	for _, part := range archive.File {
		if p := checkItems(part); p != nil {
			return p
		}
	}
	return nil
}

// prepare returns the sheets to look at: the wanted one, or else those not hidden.
func (w *workbook) prepare(wanted string) (sheets []string, err error) {
	all := w.file.GetSheetList()
	if len(all) == 0 || len(all) > maxSheets {
		return nil, fmt.Errorf("it has %d sheets, not 1 to %d", len(all), maxSheets)
	}
	for _, sheet := range all {
		if visible, _ := w.file.GetSheetVisible(sheet); visible && wanted == "" || strings.EqualFold(sheet, wanted) {
			sheets = append(sheets, sheet)
		}
	}
	props, err := w.file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	w.from1904 = props.Date1904 != nil && *props.Date1904
	return sheets, w.restyle()
}

// literals are the parts of a number format that say nothing of its kind.
var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|general`)

// The marks that restyle puts before a date cell's number. Having excelize write
// the date itself takes longer than all else that is done with a row.
const momentMark, clockMark = "\uE000", "\uE001"

// unmark writes a marked cell as ISO 8601, and leaves any other as it is.
func (w *workbook) unmark(cell string) string {
	layout := time.DateTime
	number, marked := strings.CutPrefix(cell, momentMark)
	if !marked {
		layout = time.TimeOnly
		if number, marked = strings.CutPrefix(cell, clockMark); !marked {
			return cell
		}
	}
	days, err := strconv.ParseFloat(number, 64)
	at, beyond := excelize.ExcelDateToTime(days, w.from1904)
	if err != nil || beyond != nil {
		return number
	}
	return at.Round(time.Second).Format(layout)
}

// restyle marks every date cell, and makes every other number read as it is
// stored, however it is shown. So no weight is rounded, no day is taken for a
// month, and a 4.1 that the spreadsheet turned into 4 January is not 46026 kg.
func (w *workbook) restyle() error {
	styles := w.file.Styles
	if styles == nil || styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if styles.NumFmts != nil {
		for _, format := range styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = literals.ReplaceAllString(strings.ToLower(format.FormatCode), "")
		}
		styles.NumFmts = nil
	}
	count := len(styles.CellXfs.Xf)
	var ours [2]int
	for i, code := range []string{momentMark, clockMark} {
		code = `"` + code + `"0.0000000`
		// The style may be an old one's twin, so only its format's id is of use.
		if _, err := w.file.NewStyle(&excelize.Style{CustomNumFmt: &code}); err != nil {
			return err
		}
		ours[i] = styles.NumFmts.NumFmt[i].NumFmtID
	}
	moment, clock, stored := ours[0], ours[1], -1
	for i := range count {
		style, id := &styles.CellXfs.Xf[i], 0
		if style.NumFmtID != nil {
			id = *style.NumFmtID
		}
		// The ranges are the built-in formats of ECMA-376, part 1, 18.8.30.
		switch code, custom := codes[id]; {
		case strings.ContainsAny(code, "yd"), !custom && (14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 36 || 50 <= id && id <= 58):
			style.NumFmtID = &moment
		case strings.ContainsAny(code, "hs"), !custom && (18 <= id && id <= 21 || 45 <= id && id <= 47):
			style.NumFmtID = &clock
		default:
			style.NumFmtID = &stored
		}
	}
	return nil
}

func (w *workbook) grid(sheet string) grid {
	return func(yield func(record) bool) {
		var rows *excelize.Rows
		p := guarded(func() (err error) { rows, err = w.file.Rows(sheet); return err })
		if rows != nil {
			defer rows.Close()
		}
		number, size := 1, 0
		for ; p == nil; number++ {
			r, more := record{number: number}, false
			p = guarded(func() (err error) {
				if more = rows.Next(); !more {
					return rows.Error()
				}
				r.cells, err = rows.Columns()
				return err
			})
			for i, cell := range r.cells {
				r.cells[i] = w.unmark(cell)
				size += len(cell) + 1 // one long shared string can stand in every cell
			}
			switch {
			case p != nil:
			case size > MaxSize:
				p = &Problem{Message: fmt.Sprintf("the cells hold more than the limit of %d MiB", MaxSize>>20), Remedy: "split the table"}
			case len(r.cells) > maxColumns:
				p = tooWide
			case !more || !yield(r):
				return
			}
		}
		yield(record{number: number - 1, broken: p})
	}
}
