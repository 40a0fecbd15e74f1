package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/version"
)

// A ConformanceReport is the signed record behind a claim.
type ConformanceReport struct {
	Profile     string  `json:"profile" is:"profile"`
	Kind        string  `json:"kind" const:"ConformanceReport"`
	ID          string  `json:"id" is:"reportId"`
	Core        string  `json:"core" is:"version"`
	Claim       Claim   `json:"claim"`
	Subject     Subject `json:"subject"`
	Suites      []Score `json:"suites" minItems:"1"`
	VectorsHash string  `json:"vectorsHash" is:"hash"`
	Tool        Tool    `json:"tool"`
	Date        string  `json:"date" format:"date"`
	Status      string  `json:"status" enum:"self_declared,verified,certified"`
	// Verifier is whoever ran the tests again.
	Verifier   string              `json:"verifier,omitzero" maxLength:"120" requiredIf:"status=verified,status=certified"`
	Notes      string              `json:"notes,omitzero" maxLength:"4000"`
	Hash       string              `json:"hash,omitzero" is:"hash"`
	Signature  document.Signature  `json:"signature"`
	Extensions document.Extensions `json:",embed"`
}

// A Subject is what was tested.
type Subject struct {
	Name             string              `json:"name" maxLength:"120"`
	Vendor           string              `json:"vendor,omitzero" maxLength:"120"`
	Version          string              `json:"version,omitzero" maxLength:"60"`
	CapabilitiesHash string              `json:"capabilitiesHash,omitzero" is:"hash"`
	Extensions       document.Extensions `json:",embed"`
}

// A Score is how one suite went.
type Score struct {
	Suite  string   `json:"suite" is:"suite"`
	Total  int      `json:"total" minimum:"0"`
	Passed int      `json:"passed" minimum:"0"`
	Failed []string `json:"failed,omitzero"`
}

// A Tool is the program that did the testing.
type Tool struct {
	Name    string `json:"name" maxLength:"80"`
	Version string `json:"version" maxLength:"60"`
	Commit  string `json:"commit,omitzero" is:"commit"`
}

// ThisTool describes the running program.
func ThisTool() Tool {
	commit := version.Commit()
	return Tool{Name: "cookwala", Version: document.Clip(version.String(), 60), Commit: commit[:min(len(commit), 40)]}
}

const (
	profileVersion = "0.1.0"
	// coreVersion is that of the vectors, whose signatures have the signing header.
	coreVersion = "0.2.1"
	// filesMember holds [Run.FileHashes].
	filesMember = "x-fileHashes"
)

// Declare returns the self-declared report of a run, still to be signed, or an
// error if the run does not bear out the claim.
//
// A suite that the claim does not rest on is left out if it could not be run in
// full, and its name is returned. One with a failure is never left out.
func (r Run) Declare(claim Claim, subject Subject, now time.Time) (report *ConformanceReport, leftOut []string, err error) {
	report = &ConformanceReport{
		Profile: profileVersion, Kind: "ConformanceReport", Core: coreVersion, Status: "self_declared",
		Claim: claim, Subject: subject, Tool: ThisTool(), Date: now.UTC().Format(time.DateOnly),
	}
	var covered Run
	for _, s := range r.Suites {
		if n := s.Counts(); n.Failed == 0 && n.Passed < n.Total && !claim.restsOn(s.Name) {
			leftOut = append(leftOut, s.Name)
			continue
		}
		covered.Suites, report.Suites = append(covered.Suites, s), append(report.Suites, s.score())
	}
	if flaws := report.Shortfalls(); flaws != nil {
		var text strings.Builder
		for _, flaw := range flaws {
			text.WriteString("\n  " + flaw.Message)
		}
		return nil, nil, fmt.Errorf("this run does not bear out the claim %q:%s", claim, text.String())
	}

	if report.VectorsHash, err = covered.VectorsHash(); err != nil {
		return nil, nil, err
	}
	if files := covered.FileHashes(); len(files) > 0 {
		pins, err := json.Marshal(files, json.Deterministic(true))
		if err != nil {
			return nil, nil, err
		}
		report.Extensions = document.Extensions{filesMember: pins}
	}
	content, err := hashOf(report)
	if err != nil {
		return nil, nil, err
	}
	report.ID = fmt.Sprintf("report-%s-%.12s", report.Date, strings.TrimPrefix(content, "sha256:"))
	return report, leftOut, nil
}

func (s Suite) score() Score {
	n := s.Counts()
	score := Score{Suite: s.Name, Total: n.Total, Passed: n.Passed}
	for _, c := range s.Cases {
		if c.Outcome == Failed {
			score.Failed = append(score.Failed, c.ID)
		}
	}
	return score
}

// pinnedFiles returns the report's file hashes. Other tools write none.
func (r *ConformanceReport) pinnedFiles() map[string]string {
	var pins map[string]string
	if json.Unmarshal(r.Extensions[filesMember], &pins) != nil {
		return nil
	}
	return pins
}
