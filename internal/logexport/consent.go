package logexport

import (
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// The data sets that a log may be for.
const (
	None         = "none"
	ResearchOnly = "research_only"
	Open         = "open"
)

func checkConsent(doc *document.Document, c execution.Consent, now time.Time) error {
	if c.Dataset == None {
		return problem(doc, "/consent/dataset", "nobody has agreed that this log may leave the home",
			"opt in with cookwala consent, or add --local for a copy that stays here")
	}
	if granted, err := c.GrantedAt.Value(); err == nil && granted.After(now) {
		return problem(doc, "/consent/grantedAt", "this consent has not begun: it is now "+string(document.TimestampOf(now)),
			"check the clock, or add --local for a copy that stays here")
	}
	return nil
}

// SetConsent returns the log with consent for a data set, or with None. A
// signature covers the consent, so it is dropped if that changes.
func SetConsent(doc *document.Document, dataset string, now time.Time) (*document.Document, error) {
	log, err := readLog(doc)
	if err != nil {
		return doc, err
	} else if log.Consent.Dataset == dataset && (dataset == None || checkConsent(doc, log.Consent, now) == nil) {
		return doc, nil
	}
	consent := execution.Consent{Dataset: dataset}
	if dataset != None {
		consent.GrantedAt, consent.Withdrawable = document.TimestampOf(now), true
	}
	raw, err := json.Marshal(consent)
	if err != nil {
		return nil, err
	}
	edits := map[string]document.Raw{"/consent": raw}
	if log.Signature != nil {
		edits["/signature"] = nil
	}
	return doc.Edit(edits)
}
