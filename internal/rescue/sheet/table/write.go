package table

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// A Format is a kind of file, and its extension.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// MediaType is what to serve a format as.
func (f Format) MediaType() string {
	if f == XLSX {
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	return "text/csv; charset=utf-8"
}

// Write writes a layout's names, its HXL tags if it has any, and rows that have
// a cell for each column. No cell becomes a formula when a spreadsheet opens the
// file, and Open reads every cell back as it was.
func Write(w io.Writer, format Format, layout *Layout, rows iter.Seq[[]string]) error {
	var names, tags []string
	for _, c := range layout.Columns {
		names, tags = append(names, c.Name), append(tags, c.Tag)
	}
	head := [][]string{names, tags}
	if isBlank(tags) {
		head = head[:1]
	}
	if format == XLSX {
		return writeWorkbook(w, layout, head, rows)
	}
	return writeText(w, layout, head, rows)
}

var plainNumber = regexp.MustCompile(`^-?\d{1,15}(\.\d+)?$`)

func writeText(w io.Writer, layout *Layout, head [][]string, rows iter.Seq[[]string]) error {
	out := csv.NewWriter(w)
	if err := out.WriteAll(head); err != nil {
		return err
	}
	cells := make([]string, len(layout.Columns))
	for row := range rows {
		for i, c := range layout.Columns {
			if cells[i] = cellAt(row, i); c.Type != Number || !plainNumber.MatchString(cells[i]) {
				cells[i] = guard(cells[i])
			}
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// A formula can start a cell, or what a spreadsheet that expects another
// separator takes for one.
const (
	cellStart    = `(^|[;\t\r\n])`
	formulaSigns = "=+-@＝＋－＠"
	formulaStart = `(['"\s\pZ\p{Cf}]*[-=+@＝＋－＠])`
)

var (
	formula        = regexp.MustCompile(cellStart + formulaStart)
	guardedFormula = regexp.MustCompile(cellStart + `'` + formulaStart)
)

// guard puts an apostrophe before a formula, even one that has some already, so
// that unguard can always take one off.
func guard(text string) string {
	if !strings.ContainsAny(text, formulaSigns) {
		return text
	}
	return formula.ReplaceAllString(text, "$1'$2")
}

func unguard(text string) string {
	if !strings.Contains(text, "'") {
		return text
	}
	return guardedFormula.ReplaceAllString(text, "$1$2")
}

// writeWorkbook needs no guards: a cell of text has its own type there.
func writeWorkbook(w io.Writer, layout *Layout, head [][]string, rows iter.Seq[[]string]) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	const textFormat = 49 // keeps a cell text when somebody edits it
	bold, err1 := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	text, err2 := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	date, err3 := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	if err := errors.Join(err1, err2, err3, book.SetSheetName("Sheet1", layout.Name)); err != nil {
		return err
	}
	out, err := book.NewStreamWriter(layout.Name)
	if err != nil {
		return err
	}
	frozen := &excelize.Panes{Freeze: true, YSplit: len(head), TopLeftCell: "A" + strconv.Itoa(len(head)+1), ActivePane: "bottomLeft"}
	if err := errors.Join(out.SetColWidth(1, len(layout.Columns), 24), out.SetPanes(frozen)); err != nil {
		return err
	}
	number, cells := 0, make([]any, len(layout.Columns))
	put := func(row []string, style int) error {
		for i, c := range layout.Columns {
			cell := cellAt(row, i)
			cells[i] = excelize.Cell{StyleID: style, Value: cell}
			switch {
			case cell == "":
				cells[i] = nil
			case c.Type == Number && plainNumber.MatchString(cell):
				cells[i], _ = strconv.ParseFloat(cell, 64)
			// A Time stays text, because a date cell has no place for the offset.
			case c.Type == Date:
				if day, err := time.Parse(time.DateOnly, cell); err == nil {
					cells[i] = excelize.Cell{StyleID: date, Value: day}
				}
			}
		}
		number++
		return out.SetRow("A"+strconv.Itoa(number), cells)
	}
	for _, row := range head {
		if err := put(row, bold); err != nil {
			return err
		}
	}
	for row := range rows {
		if err := put(row, text); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}
