package api

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/trust"
)

type (
	hashCall struct {
		Doc document.Raw `json:"doc"`
	}
	hashResult struct {
		Hash string `json:"hash"`
	}
)

func hashTool(_ context.Context, in *hashCall) (hashResult, error) {
	doc, err := member("doc", in.Doc)
	if err != nil {
		return hashResult{}, err
	}
	return hashResult{doc.Hash()}, nil
}

type (
	verifyCall struct {
		Doc  document.Raw  `json:"doc"`
		Keys trust.Keyring `json:"keys"`
	}
	verifyResult struct {
		OK     bool         `json:"ok"`
		Reason trust.Reason `json:"reason"`
	}
)

func verifyTool(_ context.Context, in *verifyCall) (verifyResult, error) {
	doc, err := member("doc", in.Doc)
	if err != nil {
		return verifyResult{}, err
	}
	signatory, _ := trust.Signatory(doc)
	reason := in.Keys.Verify(doc, signatory)
	return verifyResult{reason == trust.OK, reason}, nil
}

type (
	validateCall struct {
		// Kind is the name of one of the standard's schema files, or of a kind of document.
		Kind string       `json:"kind,omitzero"`
		Doc  document.Raw `json:"doc"`
	}
	validateResult struct {
		// OK is null if the document does not say which of its file's kinds it is.
		OK     *bool    `json:"ok"`
		Errors []string `json:"errors"`
	}
)

// containers are the standard's schema files that define several kinds, of which we know some.
var containers = map[string]bool{"core": true, "common": true, "conformance": true}

func validateTool(_ context.Context, in *validateCall) (out validateResult, _ error) {
	doc, err := member("doc", in.Doc)
	if err != nil {
		return out, err
	}
	name := in.Kind
	if containers[name] {
		var head struct {
			Kind string `json:"kind"`
		}
		if doc.Decode(&head) != nil || head.Kind == "" {
			return out, nil //nolint:nilerr // null is the answer
		}
		name = head.Kind
	}
	kind := conformance.KindRecipe
	if name != "" {
		if kind, err = conformance.ParseKind(name); err != nil {
			return out, invalid(err)
		}
	}
	report := conformance.ValidateShape(kind, doc)
	for _, p := range report.Problems {
		out.Errors = append(out.Errors, p.Error())
	}
	out.OK = new(report.OK())
	return out, nil
}
