package rescue

import (
	"errors"
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Code names a reason for turning something down.
type Code string

// What was sent cannot be used.
const (
	Invalid      Code = "invalid"
	PersonalData Code = "personal_data"
	Blocked      Code = "blocked"
	TooMuch      Code = "too_much"
	KeyReused    Code = "key_reused"
)

// What was sent does not fit how things stand. See [Code.Conflict].
const (
	StaleVersion Code = "stale_version"
	IllegalMove  Code = "illegal_move"
	TooEarly     Code = "too_early"
	IDTaken      Code = "id_taken"
	InUse        Code = "in_use"
)

// The caller is the wrong party, or names something that is not there.
const (
	Forbidden Code = "forbidden"
	NotFound  Code = "not_found"
)

// Conflict reports whether the same request might succeed in another state.
func (c Code) Conflict() bool {
	return c == StaleVersion || c == IllegalMove || c == TooEarly || c == IDTaken || c == InUse
}

// An Error is a refusal, and is safe to show to the caller.
type Error struct {
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
	// Pointer is the place in the document that was sent, if there is one.
	Pointer string `json:"pointer,omitzero"`
	// Problems has all that validation found, and Findings all that the packs did.
	Problems []document.Problem     `json:"problems,omitzero"`
	Findings []humanitarian.Finding `json:"findings,omitzero"`
	// State, Version and Allowed are the offer's, in a conflict about one.
	State   humanitarian.State   `json:"state,omitzero"`
	Version int                  `json:"version,omitzero"`
	Allowed []humanitarian.State `json:"allowed,omitzero"`
}

func (e *Error) Error() string { return e.Detail }

// Errorf returns a refusal.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: document.Clip(fmt.Sprintf(format, args...), 2000)}
}

// At adds the place that e is about.
func (e *Error) At(path ...any) *Error {
	e.Pointer = document.Pointer(path...)
	return e
}

func (e *Error) about(o *humanitarian.Offer) *Error {
	e.State, e.Version, e.Allowed = o.State, o.Version, o.State.Next()
	return e
}

// Is reports whether err is a refusal with this code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
