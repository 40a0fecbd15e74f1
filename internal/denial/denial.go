// Package denial is how a service turns a request down, in words that are safe to
// show to whoever made it. Any other error is the service's own trouble.
package denial

import (
	"errors"
	"fmt"

	"github.com/cookwala/cookwala/document"
)

// A Code names a kind of request that is turned down. A refusal to cook is not
// one: that is an execution like any other.
type Code string

// The codes, which are also the titles of problems on the wire.
const (
	Invalid            Code = "invalid-request"
	UnsupportedVersion Code = "unsupported-version"
	Unauthorized       Code = "unauthorized"
	Forbidden          Code = "forbidden"
	NotFound           Code = "not-found"
	Gone               Code = "gone"
	Unacceptable       Code = "unacceptable"
	OverBudget         Code = "budget-spent"
	Conflict           Code = "conflict"
	Stale              Code = "precondition-failed"
	KeyReused          Code = "idempotency-key-reused"
	Unavailable        Code = "unavailable"
)

// An Error is safe to show to the caller.
type Error struct {
	Code   Code
	Detail string
}

func (e *Error) Error() string { return e.Detail }

// Is reports whether err is an *Error with this code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// Errorf returns an *Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Detail: document.Clip(fmt.Sprintf(format, args...), 2000)}
}
