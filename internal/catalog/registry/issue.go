package registry

import (
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Code is a kind of issue.
type Code string

// The codes.
const (
	BadSchema    Code = "schema"
	BadName      Code = "name"
	BadVersion   Code = "version"
	BadHash      Code = "hash"
	BadSemantics Code = "semantics"
	Unproven     Code = "namespace_unproven"
	Duplicate    Code = "duplicate"
)

// An Issue is a reason not to publish. Its path is a JSON pointer.
type Issue struct {
	Code    Code   `json:"code"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

// A ValidationResult is also the error of a publish that fails its checks.
type ValidationResult struct {
	Valid  bool    `json:"valid"`
	Issues []Issue `json:"issues"`
}

func (v *ValidationResult) Error() string { return v.Issues[0].Path + ": " + v.Issues[0].Message }

const mostIssues = 100

type issues []Issue

// add keeps the first issue at each place.
func (list *issues) add(code Code, path, format string, args ...any) {
	path = document.Clip(path, 300)
	if len(*list) < mostIssues && !slices.ContainsFunc(*list, func(i Issue) bool { return i.Path == path && (i.Code == code || code == BadSchema) }) {
		*list = append(*list, Issue{code, path, document.Clip(fmt.Sprintf(format, args...), 600)})
	}
}

// addErrors leaves out the problems that are only warnings.
func (list *issues) addErrors(code Code, below string, problems []document.Problem) {
	for _, p := range problems {
		if p.Severity != document.SeverityError {
			continue
		}
		if p.Suggestion != "" {
			p.Message += " (" + p.Suggestion + ")"
		}
		list.add(code, below+p.Pointer, "%s", p.Message)
	}
}

func (list *issues) result() *ValidationResult { return &ValidationResult{len(*list) == 0, *list} }
