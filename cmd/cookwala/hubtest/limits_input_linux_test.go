package hubtest

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"fmt"
	"io"
	"strings"
)

const (
	kiB = 1 << 10
	miB = 1 << 20
)

// An input writes a file that has n of whatever is limited. It streams, to keep
// the test's own memory out of the figures. Its writer keeps the first error.
type input func(w *bufio.Writer, n int)

// repeated has unit n times. A %d in it is numbered from 0.
func repeated(head, unit, tail string) input {
	numbered := strings.Contains(unit, "%d")
	return func(w *bufio.Writer, n int) {
		fmt.Fprint(w, head)
		for i := range n {
			if numbered {
				fmt.Fprintf(w, unit, i)
			} else {
				_, _ = w.WriteString(unit)
			}
		}
		fmt.Fprint(w, tail)
	}
}

// commaList has n items with commas between them.
func commaList(head, item, tail string) input {
	return func(w *bufio.Writer, n int) {
		repeated(head, item+",", strings.ReplaceAll(item, "%d", "last")+tail)(w, n-1)
	}
}

// padded has n bytes: a text, and then lines of spaces.
func padded(text string) input {
	line := strings.Repeat(" ", kiB-1) + "\n"
	return func(w *bufio.Writer, n int) {
		n -= len(text)
		repeated(text, line, line[:n%kiB])(w, n/kiB)
	}
}

func nested(w *bufio.Writer, n int) {
	repeated("", "[", "")(w, n)
	repeated("", "]", "")(w, n)
}

// zipped puts an input under a name, beside other files.
func zipped(name string, content input, others map[string]string) input {
	return func(w *bufio.Writer, n int) {
		z := zip.NewWriter(w)
		z.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
		entry, _ := z.Create(name)
		buffered := bufio.NewWriterSize(entry, 64*kiB)
		content(buffered, n)
		_ = buffered.Flush()
		for other, text := range others {
			if other != name {
				entry, _ = z.Create(other)
				fmt.Fprint(entry, text)
			}
		}
		_ = z.Close()
	}
}

const (
	sheetPart, textsPart = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
	sheetHead, sheetTail = `<worksheet><sheetData><row>` + `<c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c></row>` +
		`<row><c t="s"><v>3</v></c><c t="s"><v>4</v></c><c><v>2</v></c></row>`, `</sheetData></worksheet>`
	textsHead = `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>name</t></si><si><t>size</t></si><si><t>price</t></si><si><t>rice</t></si><si><t>1 kg</t></si>`
)

// priceWorkbook is the least workbook that lists one product, with one part replaced or added.
func priceWorkbook(part string, content input) input {
	const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	return zipped(part, content, map[string]string{
		"[Content_Types].xml":        `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`,
		"xl/styles.xml":              `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>`,
		"_rels/.rels":                `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="s" Type="` + relation + `/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relation +
			`"><sheets><sheet name="Prices" sheetId="1" r:id="s"/></sheets></workbook>`,
		sheetPart: sheetHead + sheetTail,
		textsPart: textsHead + "</sst>",
	})
}
