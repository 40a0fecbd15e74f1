package hwlab

import (
	"fmt"
	"regexp"
)

// A Cause is why a request was refused.
type Cause string

// The causes.
const (
	Malformed      Cause = "malformed"
	TooLarge       Cause = "too-large"
	Forbidden      Cause = "forbidden"
	Unknown        Cause = "unknown"
	WrongMethod    Cause = "wrong-method"
	WrongDirection Cause = "wrong-direction"
	WrongType      Cause = "wrong-type"
	OutOfRange     Cause = "out-of-range"
	Taken          Cause = "taken"
	OutOfService   Cause = "out-of-service"
	Unreachable    Cause = "unreachable"
)

// A Refusal has changed nothing, unless its cause is Unreachable: then nobody knows.
type Refusal struct {
	Cause  Cause  `json:"title"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string { return r.Detail }

// Refuse returns a [Refusal].
func Refuse(cause Cause, format string, args ...any) error {
	return &Refusal{cause, fmt.Sprintf(format, args...)}
}

var idPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:-]{0,99}$`)

// CheckID refuses an id that would not be safe in a path or a message.
func CheckID(member, id string) error {
	if !idPattern.MatchString(id) {
		return Refuse(Malformed, "%s is %.40q, and has to be 1 to 100 letters, digits and . _ : -", member, id)
	}
	return nil
}
