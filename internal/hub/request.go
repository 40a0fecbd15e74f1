package hub

import (
	"cmp"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
)

// A request is an ExecuteRequest, with the members that its Go type does not keep as they came.
type request struct {
	execution.Request
	present, vulnerable bool
	device, meal        string
	mandate             *document.Document
	pending             *pendingStart
	// unverified is known once its recipe has been found.
	unverified bool
}

// longestReference bounds what a refused request leaves on disk for good.
const longestReference = 512

func readRequest(doc *document.Document) (*request, error) {
	if err := validate(conformance.KindRequest, doc); err != nil {
		return nil, err
	}
	var (
		req   request
		extra struct {
			Present    bool         `json:"x-hub-human-present"`
			Vulnerable bool         `json:"x-hub-vulnerable"`
			Device     string       `json:"x-hub-device"`
			Mandate    document.Raw `json:"mandate"`
		}
	)
	err := cmp.Or(doc.Decode(&req.Request), doc.Decode(&extra))
	req.present, req.vulnerable, req.device = extra.Present, extra.Vulnerable, extra.Device
	if err == nil && extra.Mandate != nil {
		req.mandate, err = document.Parse("mandate", extra.Mandate)
	}
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	if len(req.Recipe) > longestReference {
		return nil, denial.Errorf(denial.Invalid, "/recipe is over the limit of %d bytes", longestReference)
	}
	return &req, nil
}

// validate judges the version first: the rest of another version's document is not ours to judge.
func validate(kind conformance.Kind, doc *document.Document) error {
	err := conformance.ValidateAs(kind, doc).Err()
	if err == nil {
		return nil
	}
	var head struct {
		Core string `json:"core"`
	}
	if doc.Decode(&head) == nil && head.Core != "" && !strings.HasPrefix(head.Core, "0.2.") {
		return denial.Errorf(denial.UnsupportedVersion, "this hub speaks Core 0.2.x, not %.40q", head.Core)
	}
	return denial.Errorf(denial.Invalid, "%v", err)
}
