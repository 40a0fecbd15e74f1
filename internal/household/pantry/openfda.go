package pantry

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/plaintext"
)

// The limits on recalls.
const (
	// LargestFeed is that of a file in bytes, before and after unzipping.
	LargestFeed = 64 << 20
	mostRecalls = 60_000
	// longestCodes is in characters. A longer list rules no lot out.
	longestCodes = 40_000
)

var errTooManyRecalls = denial.Errorf(denial.Conflict, "the pantry holds at most %d recalls; forget those that it has, and ask openFDA for fewer", mostRecalls)

// An enforcement is one result of openFDA's food enforcement reports.
type enforcement struct {
	Number         string `json:"recall_number"`
	Event          string `json:"event_id"`
	Type           string `json:"product_type"`
	Description    string `json:"product_description"`
	Codes          string `json:"code_info"`
	MoreCodes      string `json:"more_code_info"`
	Firm           string `json:"recalling_firm"`
	Reason         string `json:"reason_for_recall"`
	Status         string `json:"status"`
	Classification string `json:"classification"`
	Reported       string `json:"report_date"`
}

// A feed is a file of recalls: openFDA's, or one signed Recall.
type feed struct {
	Kind    string         `json:"kind"`
	Results *[]enforcement `json:"results"`
	// One is a result that has been saved without its envelope.
	One  enforcement `json:",embed"`
	text []byte
}

func readFeed(data []byte) (f feed, err error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) && len(data) <= LargestFeed {
		if data, err = unzip(data); err != nil {
			return f, denial.Errorf(denial.Invalid, "the zip file cannot be read (%v); unzip it, or download it again", err)
		}
	}
	if len(data) > LargestFeed {
		return f, denial.Errorf(denial.Invalid, "the recalls are over the limit of %d MiB; ask openFDA for fewer, such as those with the status Ongoing", LargestFeed>>20)
	}
	text, _ := plaintext.Decode(data, "")
	f.text = []byte(text)
	// Results are counted before they are read, since empty structs take no memory.
	var counted struct {
		Results []struct{} `json:"results"`
	}
	var into, count any = &f, &counted
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		into, count = &f.Results, &counted.Results
	}
	_ = json.Unmarshal(f.text, count, jsontext.AllowInvalidUTF8(true)) // the reading below reports any error
	if len(counted.Results) > mostRecalls {
		return f, errTooManyRecalls
	}
	err = json.Unmarshal(f.text, into, jsontext.AllowInvalidUTF8(true))
	if f.Results == nil && f.Kind == "" && f.One.Description != "" {
		f.Results = &[]enforcement{f.One}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(f.text[:min(int(syntax.ByteOffset), len(f.text))], []byte("\n"))
		return f, denial.Errorf(denial.Invalid, "line %d: the recalls are not whole JSON (%v); download them again", line, syntax.Err)
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return f, denial.Errorf(denial.Invalid, "%s: openFDA has another type of value here; give its file as it was downloaded", wrong.JSONPointer)
	}
	if err != nil || f.Results == nil && f.Kind != "Recall" {
		return f, denial.Errorf(denial.Invalid, `this is neither openFDA's food enforcement JSON, which has "results", nor a signed Recall`)
	}
	return f, nil
}

// unzip returns the one JSON file of an archive, up to a byte past the limit.
func unzip(data []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return !strings.HasSuffix(f.Name, ".json") || strings.HasPrefix(f.Name, "__MACOSX/")
	})
	if len(files) != 1 {
		return nil, errors.New("it has to hold one .json file")
	}
	file, err := files[0].Open()
	if err != nil {
		return nil, err
	}
	data, err = io.ReadAll(io.LimitReader(file, LargestFeed+1))
	return data, errors.Join(err, file.Close())
}

var dashes = strings.NewReplacer("\u2010", "-", "\u2011", "-", "\u2013", "-", "\u2014", "-")

// plainly undoes the tabs, no-break spaces and dashes of a table that was pasted from a letter.
func plainly(text string) string { return strings.Join(strings.Fields(dashes.Replace(text)), " ") }

// recall reports false for a result that is about a drug, a device or nothing.
func (e *enforcement) recall(today Date) (recall, bool) {
	if kind := strings.ToLower(e.Type); strings.TrimSpace(e.Description+e.Codes) == "" || strings.Contains(kind, "drug") || strings.Contains(kind, "device") {
		return recall{}, false
	}
	// more_code_info carries on where code_info was cut, which may be inside a code.
	codes := e.Codes + " " + e.MoreCodes
	if len(e.Codes) > 30_000 {
		codes = e.Codes + e.MoreCodes
	}
	codes, e.Description = plainly(codes), plainly(e.Description)
	if at := saysLot.FindStringIndex(e.Description); at != nil {
		codes += "; " + e.Description[at[0]:]
	}
	inDescription, _ := barcodesIn(e.Description)
	inCodes, _ := barcodesIn(codes)
	barcodes := slices.Concat(inDescription, inCodes)
	// What a food is made of is not what it is.
	product, _, _ := strings.Cut(strings.ToLower(e.Description), "ingredients")
	words := spelling.Stems(e.Firm + " " + product)
	if named := e.Firm + " " + product; strings.ContainsAny(named, "'’") {
		words = append(words, spelling.Stems(apostrophes.Replace(named))...)
	}
	slices.Sort(barcodes)
	slices.Sort(words)

	id := strings.TrimSpace(e.Number)
	if !isCode(id) { // a recall has no number until it has been classified
		id = "event-" + cmp.Or(e.Event, "unknown") + "-" + digest(e.Description)[:8]
	}
	reported := today
	if day, err := time.Parse("20060102", strings.ReplaceAll(e.Reported, "-", "")); err == nil {
		reported = DateOf(day)
	}
	return recall{
		Notice: Notice{
			ID: document.Clip(id, 64), Source: fromFDA, Issuer: document.Clip(e.Firm, 120), Product: document.Clip(e.Description, 300),
			Reason: document.Clip(e.Reason, 300), Grade: document.Clip(e.Classification, 40), Codes: document.Clip(strings.TrimSpace(codes), longestCodes),
			Reported: reported,
		},
		Barcodes: slices.Compact(barcodes), Words: strings.Join(slices.Compact(words), " "), Closed: strings.EqualFold(e.Status, "terminated"),
	}, true
}
