package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

var stock = &Layout{Name: "stock", Columns: []Column{
	{Name: "item", Tag: "#item+name", Required: true},
	{Name: "kg", Tag: "#value+kg+net", Type: Number, Units: []string{"kg"}},
	{Name: "boxes", Tag: "#value+boxes", Type: Number},
	{Name: "date", Tag: "#date", Type: Date},
	{Name: "at", Tag: "#date+start", Type: Time},
	{Name: "opens", Tag: "#x_opens", Type: Time},
}}

// read returns the cells that are given, a row a line, or the error.
func read(data string, options Options) string {
	t, err := Open("f", strings.NewReader(data), options, stock)
	if err != nil {
		return err.Error()
	}
	defer t.Close()
	var lines []string
	for row := range t.Rows() {
		cells := []string{row.Text("item"), row.Decimal("kg"), row.Date("date")}
		if n, ok := row.Count("boxes"); ok {
			cells = append(cells, fmt.Sprint(n))
		}
		if at, ok := row.Time("at"); ok {
			cells = append(cells, at.Format(time.RFC3339))
		}
		cells = append(cells, row.Text("opens"))
		lines = append(lines, strings.Join(slices.DeleteFunc(cells, func(s string) bool { return s == "" }), " "))
	}
	if err := t.Err(); err != nil {
		return err.Error()
	}
	return strings.Join(lines, "\n")
}

func TestCells(t *testing.T) {
	cairo, err := time.LoadLocation("Africa/Cairo")
	if err != nil {
		t.Fatal(err)
	}
	// A wanted text that starts with ! is part of a problem.
	for _, c := range []struct {
		column, cells, want string
		options             Options
	}{
		{column: "kg", cells: "4,1|٣٦٫٥|36 KG|1 234,5|1.234,5|1,234.5|१२|−18|.5|1e3|0,125", want: "4.1|36.5|36|1234.5|1234.5|1234.5|12|-18|0.5|1000|0.125"},
		{column: "kg", cells: "1,250|4,1", want: "1.250|4.1"},
		{column: "kg", cells: "1,250|4.1", want: "1250|4.1"},
		{column: "kg", cells: "1.250", want: "!--decimal"},
		{column: "kg", cells: "1,250|4.1|4,1", want: "!row 2, column kg (B2)"},
		{column: "kg", cells: "1,250", want: "1.250", options: Options{Mark: Comma}},
		{column: "kg", cells: "36 lb", want: "!in kg"},
		{column: "kg", cells: "36 g", want: "!not a number"},
		{column: "kg", cells: "3 6", want: "!not a number"},
		{column: "kg", cells: "Inf", want: "!not a number"},
		{column: "boxes", cells: "1,260|1.260|7", want: "1260|1260|7"},
		{column: "boxes", cells: "7.5", want: "!not a count"},
		{column: "date", cells: "25/11/2026|25.11.2026|25 Nov 2026|Nov 25th, 2026|25-Nov-26|2026/11/25|٢٥ نوفمبر ٢٠٢٦|2026-11-25 00:00|46351|20261125", want: strings.Repeat("|2026-11-25", 10)[1:]},
		{column: "date", cells: "05/11/2026|25/11/2026", want: "2026-11-05|2026-11-25"},
		{column: "date", cells: "05/11/2026|11/25/2026", want: "2026-05-11|2026-11-25"},
		{column: "date", cells: "05/11/2026|2026-11-25", want: "!(B2): \"05/11/2026\" could be 5 November 2026 or 11 May 2026 (give --date-order"},
		{column: "date", cells: "05/11/2026|25/11/2026|11/25/2026", want: "!--date-order"},
		{column: "date", cells: "05/11/2026", want: "2026-05-11", options: Options{Order: MonthFirst}},
		{column: "date", cells: "25/11/2026", want: "!order mdy", options: Options{Order: MonthFirst}},
		{column: "date", cells: "31/02/2026", want: "!not a date"},
		{column: "at", cells: "2026-11-25 18:00+0200|25/11/2026 6:00 PM +02:00|25 Nov 2026, 6pm UTC+2", want: strings.Repeat("|2026-11-25T18:00:00+02:00", 3)[1:]},
		{column: "at", cells: "2026-11-25 18:00|2026-07-01T12:05:06", want: "2026-11-25T18:00:00+02:00|2026-07-01T12:05:06+03:00", options: Options{Zone: cairo}},
		{column: "at", cells: "2026-11-25 18:00", want: "!--zone"},
		{column: "at", cells: "2026-11-25", want: "!time of day"},
		{column: "at", cells: "2026-04-24 00:30", want: "!clocks change", options: Options{Zone: cairo}},
		{column: "at", cells: "2026-10-29 23:30", want: "!clocks change", options: Options{Zone: cairo}},
		{column: "at", cells: "2026-11-25 12:15 am Z", want: "2026-11-25T00:15:00Z"},
	} {
		got := read("item;"+c.column+";opens\nx;"+strings.ReplaceAll(c.cells, "|", ";\nx;")+";\n", c.options)
		part, problem := strings.CutPrefix(c.want, "!")
		if problem && !strings.Contains(got, part) || !problem && got != "x "+strings.ReplaceAll(c.want, "|", "\nx ") {
			t.Errorf("%s %s:\n%s\nwant %s", c.column, c.cells, got, c.want)
		}
	}
}

func TestShapes(t *testing.T) {
	const head = "item,kg,date\n"
	for data, want := range map[string]string{
		"sep=;\nStock\n\n KG ;Item;date\n1;a;\n;;\n":                        "a 1",
		"الصنف,الوزن,x\n#item +name,#Value+net+kg,#date\na,1,\n":            "a 1",
		head + "12\" pizza,1,\n" + head + "b,2\n,3,\n":                      "row 5, column item (A5): the cell is empty",
		head + "\"a\nb\",1,\n\nc,1,,\n":                                     "row 4: this row has 4 cells",
		head + "a,\"1,\nb,2,\n":                                             "row 2: a double quote is not closed",
		"item,kg,date,x\n#item+name,#value+kg+net,#date,see below\na,1,,\n": "a 1",
		head + "a,1":                   "row 2: this row has 2 cells",
		"item,kg,date,KG\n":            "column B has the same meaning",
		"kg,date,at\n":                 "column item: a table of stock needs",
		"":                             "no header",
		strings.Repeat(",", maxLine+1): "limit of 64 KiB",
		head + strings.Repeat("a,x,\n", 2*maxProblems): "stopped after 1000 problems",
		head + strings.Repeat("a\n", MaxRows+1):        "limit of 250000 rows",
		"PK\x03\x04":                                   "not a readable xlsx",
		"\xd0\xcf\x11\xe0":                             ".xls workbook",
	} {
		if got := read(data, Options{}); !strings.Contains(got, want) {
			t.Errorf("%.60q: %.200s, want %s", data, got, want)
		}
	}
}

func TestTooManyRowsAreRefusedBeforeAnyIsChecked(t *testing.T) {
	layout := &Layout{Name: "stock", Columns: []Column{{Name: "item", Required: true}, {Name: "kg", Required: true}}}
	for row, refused := range map[string]bool{"a,1\n": true, ",\n": false} {
		long, err := Open("long.csv", strings.NewReader("item,kg\n"+strings.Repeat("a,1\n", MaxRows)+row), Options{}, layout)
		if err != nil {
			t.Fatal(err)
		}
		if err := long.CheckLength(); (err != nil) != refused || refused && !strings.Contains(err.Error(), "limit of 250000 rows") {
			t.Errorf("with %q after the limit: %v", row, err)
		}
	}
}

func TestWorkbookCellsAreReadAsStoredNotAsShown(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	day := time.Date(2026, 11, 5, 18, 40, 0, 0, time.UTC)
	rounded, err1 := book.NewStyle(&excelize.Style{CustomNumFmt: new(`0 "kgs today"`)})
	american, err2 := book.NewStyle(&excelize.Style{NumFmt: 14})
	clock, err3 := book.NewStyle(&excelize.Style{NumFmt: 20})
	if err := errors.Join(err1, err2, err3,
		book.SetSheetRow("Sheet1", "B3", &[]any{"item", "kg", "date", "at", "opens"}),
		book.SetSheetRow("Sheet1", "B5", &[]any{"a", 1.255, day, day, 0.75}),
		book.SetCellStyle("Sheet1", "C5", "C5", rounded), book.SetCellStyle("Sheet1", "D5", "D5", american), book.SetCellStyle("Sheet1", "F5", "F5", clock),
	); err != nil {
		t.Fatal(err)
	}
	check := func(err error, sheet, want string) {
		t.Helper()
		data, saveErr := book.WriteToBuffer()
		if err := errors.Join(err, saveErr); err != nil {
			t.Fatal(err)
		}
		if got := read(data.String(), Options{Zone: time.UTC, Sheet: sheet}); !strings.Contains(got, want) {
			t.Errorf("%s, want %s", got, want)
		}
	}
	check(nil, "", "a 1.255 2026-11-05 2026-11-05T18:40:00Z 18:00:00")
	check(book.SetCellStr("Sheet1", "D5", "25 Nov 2026"), "", "a 1.255 2026-11-25 ")
	check(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}), "", " 2030-11-06T18:40:00Z")
	check(book.SetCellStyle("Sheet1", "C5", "C5", american), "", "row 5, column kg (C5)")
	_, err := book.NewSheet("More")
	check(errors.Join(err, book.SetSheetRow("More", "A1", &[]any{"item", "kg", "date"}), book.SetCellValue("More", "A2", "b")), "", "--tab")
	check(nil, "more", "b")
	check(nil, "less", `no sheet "less"`)
}

func TestWorkbookThatUnpacksTooFarIsRefusedUnread(t *testing.T) {
	for name, size := range map[string]uint64{"xl/worksheets/sheet1.xml": maxUnpacked + 1, "xl/styles.xml": maxPart + 1} {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		_, err := archive.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size})
		if err := errors.Join(err, archive.Close()); err != nil {
			t.Fatal(err)
		}
		if got := read(data.String(), Options{}); !strings.Contains(got, "unpacks to more than the limit") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestWrittenTextIsInertAndComesBack(t *testing.T) {
	items := []string{"=1+1", "+1", "-1", "@SUM(A1)", "'=1", "a;=1+1", "it's", "a\n=1", "جبنة", `"=1"`}
	var rows [][]string
	var want []string
	for _, item := range items {
		rows, want = append(rows, []string{item, "-1.255", "", "2026-11-05"}), append(want, item+" -1.255 2026-11-05")
	}
	for _, format := range []Format{CSV, XLSX} {
		var out bytes.Buffer
		if err := Write(&out, format, stock, slices.Values(rows)); err != nil {
			t.Fatal(err)
		}
		if got := read(out.String(), Options{}); got != strings.Join(want, "\n") {
			t.Errorf("%s came back as\n%s", format, got)
		}
		if format == CSV {
			if text := out.String(); !strings.Contains(text, "\n'=1+1,-1.255,") || !strings.Contains(text, "a;'=1+1") {
				t.Errorf("unguarded:\n%s", text)
			}
			continue
		}
		book, err := excelize.OpenReader(&out)
		if err != nil {
			t.Fatal(err)
		}
		if formula, err := book.GetCellFormula("stock", "A3"); formula != "" || err != nil {
			t.Errorf("A3 has the formula %q (%v)", formula, err)
		}
	}
}

func TestGuardCanBeUndone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("='-;\n a\""))).Draw(t, "text")
		if got := unguard(guard(text)); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}
