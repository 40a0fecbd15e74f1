package wire

import (
	"net/url"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
)

var documentChecks = []check{
	{id: "capabilities.valid", source: CoreAPI, rule: "GET /v1/capabilities gives a valid capability manifest", run: from(serves(pathCapabilities), valid(conformance.KindCapabilities))},
	{id: "capabilities.media-type", source: CoreAPI, rule: "The capabilities come as application/vnd.cookwala+json", run: from(serves(pathCapabilities), cookwalaTyped)},
	{id: "capabilities.open", source: CoreAPI, rule: "The capabilities can be read without a token", run: from(serves(pathCapabilities), open)},
	{id: "limits.valid", source: CoreAPI, rule: "GET /v1/safety-limits gives valid SafetyLimits", run: from(serves(pathLimits), valid(conformance.KindLimits))},
	{id: "limits.media-type", source: CoreAPI, rule: "The safety limits come as application/vnd.cookwala+json", run: from(serves(pathLimits), cookwalaTyped)},
	{id: "limits.open", source: CoreAPI, rule: "The safety limits can be read without a token", run: from(serves(pathLimits), open)},
	{id: "unknown.path", source: Habit, rule: "An unknown path is answered 404", run: func(s *suite) error { return s.want(get("/v1/"+s.fresh()), 404) }},
	{id: "unknown.execution", source: CoreAPI, rule: "The status of an unknown execution is 404", run: func(s *suite) error { return s.want(get(pathOf(s.fresh())), 404) }},
	{id: "unknown.log", source: CoreAPI, rule: "The log of an unknown execution is 404", run: func(s *suite) error { return s.want(get(pathOf(s.fresh())+"/log"), 404) }},
}

// An executor may do without these routes: recalls and incidents are for
// catalogs, and a manifest can be published in other ways.
var optionalChecks = []check{
	{id: "recalls.valid", source: CoreAPI, rule: "GET /v1/recalls gives an array of valid Recalls", run: from(offers(pathRecalls), recallsValid)},
	{id: "recalls.media-type", source: CoreAPI, rule: "The recalls come as application/vnd.cookwala+json", run: from(offers(pathRecalls), cookwalaTyped)},
	{id: "recalls.open", source: CoreAPI, rule: "The recalls can be read without a token", run: from(offers(pathRecalls), open)},
	{id: "recalls.order", source: CoreAPI, rule: "Recalls are listed oldest first", run: from(offers(pathRecalls), recallsInOrder)},
	{id: "recalls.since", source: CoreAPI, rule: "?since= leaves out the recalls issued before that time, and no others", run: from(offers(pathRecalls), recallsSince)},
	{id: "well-known.valid", source: CoreAPI, rule: "/.well-known/cookwala-device.json is a valid capability manifest", run: from(offers(pathWellKnown), valid(conformance.KindCapabilities))},
	{id: "incident.accepted", source: CoreAPI, rule: "A valid IncidentReport is answered 202, without a token", run: incidentAccepted},
	{id: "incident.invalid", source: Habit, rule: "An invalid IncidentReport is answered 400", run: incidentInvalid},
}

// serves fetches what every executor must have.
func serves(path string) func(*suite) (*exchange, error) {
	return func(s *suite) (*exchange, error) { return s.expect(get(path), 200) }
}

// offers fetches what an executor need not have.
func offers(path string) func(*suite) (*exchange, error) {
	return func(s *suite) (*exchange, error) { return s.optional(get(path), 200) }
}

func (s *suite) optional(r request, code int) (*exchange, error) {
	x, err := s.expect(r, code)
	if x != nil && x.is(404, 405, 501) {
		return nil, skipf("the executor has no %s %s, and need not", r.method, r.path)
	}
	return x, err
}

func valid(kind conformance.Kind) func(*suite, *exchange) error {
	return func(_ *suite, x *exchange) error { return x.holds(kind) }
}

func cookwalaTyped(_ *suite, x *exchange) error { return x.typed(mediaCookwala) }

func open(s *suite, x *exchange) error { return s.want(x.anonymous(), 200) }

func recallsValid(_ *suite, x *exchange) error {
	var recalls []document.Raw
	if !x.decode(&recalls) || recalls == nil {
		return x.fail("a JSON array, which is [] if there are no recalls")
	}
	for _, raw := range recalls {
		doc, err := document.Parse("recall", raw)
		if err != nil {
			return x.fail("readable recalls (%v)", err)
		}
		if err := x.validates(conformance.KindRecall, doc); err != nil {
			return err
		}
	}
	return nil
}

// issueTimes returns when each recall of a feed was issued.
func issueTimes(x *exchange) ([]time.Time, error) {
	var recalls []struct {
		IssuedAt document.Timestamp `json:"issuedAt"`
	}
	if !x.decode(&recalls) {
		return nil, x.fail("a JSON array of recalls")
	}
	times := make([]time.Time, len(recalls))
	for i, recall := range recalls {
		var err error
		if times[i], err = recall.IssuedAt.Value(); err != nil {
			return nil, x.fail(`an RFC 3339 "issuedAt" in each recall`)
		}
	}
	return times, nil
}

func recallsInOrder(_ *suite, x *exchange) error {
	times, err := issueTimes(x)
	if err != nil {
		return because("recalls.valid", err)
	}
	if len(slices.CompactFunc(slices.Clone(times), time.Time.Equal)) < 2 {
		return skipf("needs two recalls in the feed, issued at different times")
	}
	return x.require(slices.IsSortedFunc(times, time.Time.Compare), `the recalls in rising order of "issuedAt"`)
}

func recallsSince(s *suite, x *exchange) error {
	all, err := issueTimes(x)
	if err != nil {
		return because("recalls.valid", err)
	}
	if len(all) == 0 {
		return skipf("needs a recall in the feed")
	}
	oldest, newest := slices.MinFunc(all, time.Time.Compare), slices.MaxFunc(all, time.Time.Compare)
	for _, since := range []time.Time{oldest.Add(-time.Second), oldest.Add(newest.Sub(oldest) / 2), newest.Add(time.Second)} {
		since = since.UTC().Truncate(time.Second)
		x, err := s.expect(get(pathRecalls+"?since="+url.QueryEscape(since.Format(time.RFC3339))), 200)
		if err != nil {
			return err
		}
		got, err := issueTimes(x)
		if err != nil {
			return err
		}
		// A recall issued at that very time may be on either side.
		if count(got, since.After) > 0 || count(got, since.Before) < count(all, since.Before) {
			return x.fail("the %d of the %d recalls that were issued after that time, and no earlier one", count(all, since.Before), len(all))
		}
	}
	return nil
}

func count(times []time.Time, counts func(time.Time) bool) (n int) {
	for _, t := range times {
		if counts(t) {
			n++
		}
	}
	return n
}

// incident returns the mildest report there is, as the target may keep it.
func (s *suite) incident() execution.IncidentReport {
	return execution.IncidentReport{
		Core: document.CoreVersion, Kind: execution.KindIncidentReport, ID: s.fresh(), Date: s.Now.UTC().Format(time.DateOnly),
		Category: "cw.incident.running_late", Severity: document.HarmInfo, Outcome: "none",
		Description: "A conformance test sent this report. Nothing happened.",
	}
}

func incidentAccepted(s *suite) error {
	_, err := s.optional(s.post(pathIncidents, encode(s.incident())).anonymous(), 202)
	return err
}

func incidentInvalid(s *suite) error {
	report := s.incident()
	report.Severity = "not-a-severity"
	_, err := s.optional(s.post(pathIncidents, encode(report)), 400)
	return err
}
