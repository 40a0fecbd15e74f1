package tracefile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cookwala/cookwala/internal/plaintext/csvrow"
	"github.com/cookwala/cookwala/recipe"
)

// fromCSV reads the table under the first row that names a time column and a
// temperature column. The separator is whichever one reveals such a row.
func fromCSV(name string, data []byte) ([]recipe.TracePoint, error) {
	text := plainText(data)
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	for _, separator := range ",;\t|" {
		t := table{name: name, rows: csvrow.NewReader(text, separator)}
		switch err := t.findHeader(); {
		case err == nil:
			return t.readings()
		case !errors.Is(err, io.EOF):
			return nil, err
		}
	}
	return nil, problem(name, 0, 0, "this is neither JSON nor a table with a time column and a temperature column",
		"name the columns t and tempC, in seconds and °C")
}

// plainText decodes what spreadsheets save. All that matters in a trace is
// ASCII or a degree sign, so a wrong guess at the code page changes no reading.
func plainText(data []byte) string {
	guess := unicode.UTF8
	switch {
	case len(data) >= 2 && data[0] == 0:
		guess = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[1] == 0:
		guess = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data):
		guess = charmap.Windows1252
	}
	// These decoders replace what they cannot read, and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(guess.NewDecoder()), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1A", "").Replace(string(text))
}

type table struct {
	name       string
	rows       csvrow.Reader
	header     []string
	time, temp int // columns
}

// findHeader reads up to and including the header, or returns io.EOF.
func (t *table) findHeader() error {
	for {
		row, err := t.rows.Read()
		if errors.Is(err, io.EOF) {
			return err
		}
		if errors.Is(err, csvrow.ErrEndless) {
			return t.endless()
		}
		if err != nil {
			continue // a title, or another separator, can have stray quotes
		}
		t.header = row
		t.time = slices.IndexFunc(row, isTimeHeading)
		t.temp = slices.IndexFunc(row, isTempHeading)
		if t.time < 0 || t.temp < 0 {
			continue
		}
		if n := slices.IndexFunc(row[t.temp+1:], isTempHeading); n >= 0 {
			return t.problem(t.temp+1+n, "there are two temperature columns", "keep the one that measures the operation's medium")
		}
		return nil
	}
}

func (t *table) readings() ([]recipe.TracePoint, error) {
	var points []recipe.TracePoint
	for {
		row, err := t.rows.Read()
		if errors.Is(err, io.EOF) {
			return points, nil
		}
		if errors.Is(err, csvrow.ErrEndless) {
			return nil, t.endless()
		}
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, problem(t.name, parse.Line, parse.Column, parse.Err.Error(), `inside a quoted cell, write a quote as ""`)
		}
		if err != nil {
			return nil, err
		}
		if t.isDecoration(row) {
			continue
		}
		point, err := t.reading(row)
		if err != nil {
			return nil, err
		}
		// A sheet is easily sorted by another column, and the order is the verdict.
		if n := len(points); n > 0 && point.T < points[n-1].T {
			return nil, t.problem(t.time, fmt.Sprintf("time goes backwards, from %g s to %g s", points[n-1].T, point.T),
				"sort the rows by time, and write numbers without thousands separators")
		}
		points = append(points, point)
	}
}

// isDecoration reports whether row is a gap, a comment, the header again or the
// columns' units.
func (t *table) isDecoration(row []string) bool {
	return isBlank(row) || strings.HasPrefix(row[0], "# ") || slices.Equal(row, t.header) ||
		len(row) > max(t.time, t.temp) && areUnits(row[t.time], row[t.temp])
}

func (t *table) reading(row []string) (recipe.TracePoint, error) {
	if len(row) <= max(t.time, t.temp) {
		return recipe.TracePoint{}, t.problem(0, "this row lacks a time or a temperature", "complete the row or delete it")
	}
	// Otherwise 94,5 between commas would be read as 94.
	if len(row) > len(t.header) && !isBlank(row[len(t.header):]) {
		return recipe.TracePoint{}, t.problem(len(t.header), "this row has more cells than the header", "write decimals with a point")
	}
	seconds, ok := parseSeconds(row[t.time])
	if !ok {
		return recipe.TracePoint{}, t.problem(t.time, fmt.Sprintf("%.40q is not a time", row[t.time]), "give seconds from the start, or h:mm:ss")
	}
	tempC, ok := parseCelsius(row[t.temp])
	if !ok {
		return recipe.TracePoint{}, t.problem(t.temp, fmt.Sprintf("%.40q is not a temperature in °C", row[t.temp]), "give a number, or delete the row")
	}
	return recipe.TracePoint{T: seconds, TempC: tempC}, nil
}

// problem is about a cell of the row that was read last.
func (t *table) problem(cell int, message, suggestion string) error {
	line, column := t.rows.FieldPos(cell)
	return problem(t.name, line, column, message, suggestion)
}

func (t *table) endless() error {
	return problem(t.name, 0, 0, csvrow.ErrEndless.Error(), "put each reading on a line of its own, and close any open quote")
}

func isBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }
