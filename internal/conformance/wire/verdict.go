package wire

import (
	"errors"
	"fmt"
	"mime"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
)

// A check returns nil to pass, a *Failure to fail, or a skip to say that it
// could not judge. Any other error ends the suite.
type skip string

func (s skip) Error() string { return string(s) }

func skipf(format string, args ...any) error {
	return skip(document.Printable(fmt.Sprintf(format, args...)))
}

const (
	errNeedsStart skip = "needs --allow-start"
	errNeedsToken skip = "needs --token"
	errEndedEarly skip = "the suite ended early"
	errUnrelated  skip = "the rule is not about this reply"
)

func isFatal(err error) bool {
	return err != nil && !errors.As(err, new(*Failure)) && !errors.As(err, new(skip))
}

// because turns the failure of something that a check builds on into a skip, so
// that one fault is reported once, by the check that is about it.
func because(id string, err error) error {
	if errors.As(err, new(*Failure)) {
		return skipf("builds on %s, which failed", id)
	}
	return err
}

// A tally is the verdict so far of a check that watches: the first failure, if any.
type tally struct {
	watch   func(*exchange) error
	verdict error
}

func (t *tally) failed() bool { return errors.As(t.verdict, new(*Failure)) }

func (t *tally) see(x *exchange) {
	if t.failed() {
		return
	}
	if err := t.watch(x); !errors.Is(err, errUnrelated) {
		t.verdict = err
	}
}

// fail blames this exchange. The format says what should have come back.
func (x *exchange) fail(format string, args ...any) error {
	return &Failure{Sent: x.sent(), Expected: x.shown(fmt.Sprintf(format, args...)), Received: x.received()}
}

// require fails unless ok.
func (x *exchange) require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return x.fail(format, args...)
}

// answers fails unless the reply has one of the status codes.
func (x *exchange) answers(codes ...int) error {
	names := make([]string, len(codes))
	for i, code := range codes {
		names[i] = strconv.Itoa(code)
	}
	return x.require(x.is(codes...), "HTTP %s", strings.Join(names, " or "))
}

func (x *exchange) is(codes ...int) bool { return slices.Contains(codes, x.code) }

func (x *exchange) ok() bool { return x.code/100 == 2 }

func (x *exchange) typed(want string) error {
	got, _, _ := mime.ParseMediaType(x.header.Get("Content-Type"))
	return x.require(got == want, "Content-Type: %s", want)
}

// holds fails unless the body is a valid document of the kind.
func (x *exchange) holds(kind conformance.Kind) error {
	if x.doc == nil {
		return x.fail("a JSON %s document (%v)", kind, x.unreadable)
	}
	return x.validates(kind, x.doc)
}

// validates fails unless doc, which came in this reply, is valid.
func (x *exchange) validates(kind conformance.Kind, doc *document.Document) error {
	var faults []string
	for _, p := range conformance.ValidateAs(kind, doc).Problems {
		if p.Severity == document.SeverityError {
			p.File, p.Line, p.Column = "", 0, 0
			faults = append(faults, p.Error())
		}
	}
	const shown = 5
	if len(faults) > shown {
		faults = append(faults[:shown], fmt.Sprintf("and %d more", len(faults)-shown))
	}
	return x.require(len(faults) == 0, "a valid %s document, but %s", kind, strings.Join(faults, "; "))
}

// decode reports whether the body fits v.
func (x *exchange) decode(v any) bool { return x.doc != nil && x.doc.Decode(v) == nil }
