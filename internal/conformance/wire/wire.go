// Package wire tests a Core executor from the outside, over HTTP.
//
// It judges by the Core API, the Core rules and the habits of the standard's
// reference hub that clients rely on, and accepts every answer that those
// allow. The target may be a real stove: unless [Config.AllowStart] is set, no
// request names a recipe that could exist.
package wire

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
)

// DefaultTimeout stands in for a [Config.Timeout] of 0.
const DefaultTimeout = 20 * time.Second

// Config says which executor to test, and how far to go.
type Config struct {
	// Endpoint is the address that /v1 is added to, from [ParseEndpoint].
	Endpoint *url.URL
	// Token turns on the checks of authorization.
	Token string
	// AllowStart lets the suite order a real recipe, and so heat and move things.
	AllowStart bool
	// Recipe is one that the target holds. If nil, the target is asked for one.
	Recipe *document.Document
	// Timeout is the longest wait for one reply or one change of state.
	Timeout time.Duration
	// Finish, unless 0, adds a check that gives a dish this long to be cooked.
	Finish time.Duration
	// Now dates the mandates and the incident report.
	Now       time.Time
	Transport http.RoundTripper
	// Notify, if set, is told of a real recipe before it is first ordered. It is
	// never called while something cooks, as a write can block or end the process.
	Notify func(string)
}

// ParseEndpoint reads an executor's address, with or without its /v1.
func ParseEndpoint(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("expected an address such as http://127.0.0.1:7878")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the address must have no user, query or fragment")
	}
	u.Path, u.RawPath = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/v1"), ""
	return u, nil
}

// An UnconfirmedStop names executions that the suite ordered and did not see end.
type UnconfirmedStop struct{ IDs []string }

func (u *UnconfirmedStop) Error() string {
	return "THE DEVICE MAY STILL BE COOKING: could not confirm the stop of " + strings.Join(u.IDs, ", ") +
		"; use the stop control on the device now"
}

// A check is one rule. It has either run, which sends requests of its own, or
// watch, which sees every exchange of the suite and returns errUnrelated for
// those that the rule says nothing about.
type check struct {
	id     string
	source Source
	rule   string
	run    func(*suite) error
	watch  func(*exchange) error
}

// catalog lists the checks in the order that they run. Those that can share a
// started execution stand together, to spare the device.
func catalog(cfg Config) []check {
	checks := slices.Concat(documentChecks, optionalChecks, requestChecks, authChecks, refusedChecks, runningChecks, resumeChecks, stopChecks, refusalChecks, logChecks)
	if cfg.Finish > 0 {
		checks = append(checks, finishCheck)
	}
	return slices.Concat(checks, historyChecks)
}

// A suite is one run of the checks against one target.
type suite struct {
	Config
	ctx    context.Context // that of Run, which the suite does not outlive
	client *http.Client
	// nonce keeps this run's ids and keys apart from those of any other.
	nonce  string
	serial int
	// mediaType is that of the bodies sent.
	mediaType string

	watches  []*tally
	manifest *document.Document
	runs     []*run
	fixtures
}

// Run puts the target through every check.
//
// However it ends, it first stops what it started, and its error holds an
// [*UnconfirmedStop] if it could not see that happen. After an error there are
// no findings if no check ran; otherwise the checks not reached are skipped.
func Run(ctx context.Context, cfg Config) (findings *Findings, err error) {
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	s := &suite{Config: cfg, ctx: ctx, nonce: randomText(10), mediaType: mediaCookwala, client: &http.Client{
		Transport: cfg.Transport,
		// A redirect would carry the token, or an order, to somewhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	defer s.client.CloseIdleConnections()
	if err := s.greet(); err != nil {
		return nil, err
	}
	defer func() {
		s.ctx, s.current = context.WithoutCancel(ctx), nil
		if errors.As(err, new(*UnconfirmedStop)) {
			// Whether it is still unconfirmed is for the last try to say.
			err = fmt.Errorf("an execution did not stop within %v, so no more were started", s.Timeout)
		}
		err = errors.Join(err, s.tidy())
	}()
	results, err := s.runAll(catalog(cfg))
	return &Findings{Results: results, Subject: s.subject()}, err
}

func (s *suite) runAll(checks []check) (results []Result, ended error) {
	tallies := map[string]*tally{}
	for _, c := range checks {
		if c.watch != nil {
			tallies[c.id] = &tally{watch: c.watch, verdict: skipf("no reply that it applies to was seen")}
			s.watches = append(s.watches, tallies[c.id])
		}
	}
	for _, c := range checks {
		var verdict error
		switch {
		case c.watch != nil && (ended == nil || tallies[c.id].failed()):
			verdict = tallies[c.id].verdict
		case ended != nil:
			verdict = errEndedEarly
		default:
			if verdict = c.run(s); isFatal(verdict) {
				ended, verdict = verdict, errEndedEarly
			} else {
				ended = s.tidy()
			}
		}
		result := Result{ID: c.id, Rule: c.rule, Source: c.source}
		if verdict != nil && !errors.As(verdict, &result.Failure) {
			result.Skipped = verdict.Error()
		}
		results = append(results, result)
	}
	return results, ended
}

// greet turns a wrong address or token into one error, where the checks would
// make dozens of failures of it.
func (s *suite) greet() error {
	x, err := s.exchange(get(pathCapabilities))
	switch {
	case err != nil:
		return err
	case x.lost != nil:
		return s.unreachable(x.lost)
	case x.code/100 == 3:
		return fmt.Errorf("%s redirects to %.200q, and redirects are not followed; give the executor's own address", s.Endpoint, x.header.Get("Location"))
	case x.ok() && x.doc != nil:
		s.manifest = x.doc
	default:
		if limits, err := s.exchange(get(pathLimits)); err != nil {
			return err
		} else if !x.is(401, 403) && (!limits.ok() || limits.doc == nil) {
			return fmt.Errorf("%s is not a Core executor: it has neither %s nor %s (the first gave %s); check the address", s.Endpoint, pathCapabilities, pathLimits, x.received())
		}
	}
	switch x, err = s.exchange(get(pathOf(s.fresh()))); {
	case err != nil || !x.is(401, 403):
		return err
	case s.Token == "":
		return fmt.Errorf("%s asks for a token; give one with --token or COOKWALA_HUB_TOKEN", s.Endpoint)
	}
	return fmt.Errorf("%s does not accept the token (%s); give one that may start and read executions", s.Endpoint, x.received())
}

// fresh returns text that will do for an id or a key, and has not been used.
func (s *suite) fresh() string {
	s.serial++
	return fmt.Sprintf("wire-%s-%d", s.nonce, s.serial)
}

func randomText(length int) string {
	var text string
	for len(text) < length {
		text += strings.ToLower(rand.Text())
	}
	return text[:length]
}
