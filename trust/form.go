package trust

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
)

// A form is how one kind of document is signed.
type form struct {
	kind      string // in the signing header
	purpose   Purpose
	signatory string // pointer to the actor who must sign
	unsigned  string // pointer to what the hash leaves out, besides the usual two members
	hashed    bool   // the "hash" member is required
}

// formOf tells mandates, events and checkpoints by their members, since they
// have no "kind".
func formOf(doc *document.Document) form {
	kind := text(doc.At("/kind"))
	has := func(pointers ...string) bool {
		return !slices.ContainsFunc(pointers, func(p string) bool { return doc.At(p) == nil })
	}
	switch {
	case kind == "Recall":
		return form{kind: kind, purpose: ForRecalls, signatory: "/issuer"}
	case kind == "Certification":
		return form{kind: kind, purpose: ForCertifications, signatory: "/authority/id", hashed: true}
	case kind == "ConformanceReport" && text(doc.At("/status")) != "self_declared":
		return form{kind: kind, purpose: ForReports, signatory: "/verifier", hashed: true}
	case kind == "ConformanceReport":
		return form{kind: kind, purpose: ForReports, hashed: true}
	case kind == "DemandSignal", kind == "SupplySignal":
		return form{kind: kind, purpose: ForSignals, signatory: "/publisher"}
	case kind == "ExecutionLog":
		return form{kind: kind, purpose: ForLedgers}
	case has("/principal", "/agent"):
		return form{kind: kind, purpose: ForMandates, signatory: "/principal"}
	case kind == "" && has("/mission", "/seq", "/head"):
		return form{kind: "Checkpoint", purpose: ForLedgers, signatory: "/sequencer", unsigned: "/witnesses"}
	case kind == "" && has("/mission", "/seq", "/prev"):
		return form{kind: "Event", purpose: ForLedgers, unsigned: "/proposedBy", hashed: true}
	}
	return form{kind: kind, purpose: ForDocuments}
}

func (f form) hash(doc *document.Document) (string, error) {
	if f.unsigned == "" || doc.At(f.unsigned) == nil {
		return doc.Hash(), nil
	}
	signed, err := doc.Edit(map[string]document.Raw{f.unsigned: nil})
	if err != nil {
		return "", err
	}
	return signed.Hash(), nil
}

// Signatory returns the actor in whose name doc speaks, and what that actor's
// key must be trusted for. The actor is the issuer of a recall, the authority of
// a certification, the principal of a mandate, the sequencer of a checkpoint, the
// publisher of a signal or the verifier of a report that is not self-declared, and
// is empty if doc names none.
func Signatory(doc *document.Document) (actor string, purpose Purpose) {
	f := formOf(doc)
	if f.signatory != "" {
		// A name that is no string must match no owner, rather than any.
		name := doc.At(f.signatory)
		actor = cmp.Or(text(name), string(name))
	}
	return actor, f.purpose
}

// text returns the string that value is, or "" if it is anything else.
func text(value document.Raw) string {
	var s string
	if json.Unmarshal(value, &s) != nil {
		return ""
	}
	return s
}

// raw returns v as JSON. It is for strings and for values that came from JSON.
func raw(v any) document.Raw {
	data, _ := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return data
}
