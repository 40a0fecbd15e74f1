package wire

import (
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// These order a recipe that cannot exist. A request that is understood is then
// refused with 202, and one that is not gets 400.
var requestChecks = []check{
	{id: "request.cookwala-json", source: CoreAPI, rule: "A start may be sent as application/vnd.cookwala+json", run: takesCookwalaJSON},
	{id: "request.plain-json", source: Habit, rule: "A start may be sent as application/json", run: sending(202, func(r *request) { r.mediaType = mediaJSON })},
	{id: "request.broken-json", source: CoreAPI, rule: "A start that is not JSON is answered 400", run: sending(400, func(r *request) { r.body = strings.TrimSuffix(r.body, "}") })},
	{id: "request.missing-member", source: CoreAPI, rule: "A start without a required member (requestedBy) is answered 400", run: ordering(400, func(o *order) { o.RequestedBy = "" })},
	{id: "request.wrong-type", source: CoreAPI, rule: "A start with a member of the wrong type (servings) is answered 400", run: ordering(400, func(o *order) { o.Servings = "four" })},
	{id: "request.unknown-member", source: CoreAPI, rule: "A start with an unknown member that is not x- is answered 400", run: ordering(400, withMember("allergenBlock"))},
	{id: "request.x-members", source: CoreRule, rule: "Unknown x- members of a start are ignored", run: ordering(202, withMember("x-conformance-unknown"))},
	{id: "version.unsupported", source: CoreRule, rule: "A start for another minor version of Core is rejected as unsupported_version", run: versionUnsupported},
	{id: "version.patch", source: CoreRule, rule: "A start for any 0.2.x is understood", run: versionPatch},
	{id: "key.missing", source: CoreAPI, rule: "A start without an Idempotency-Key header is answered 400", run: sending(400, func(r *request) { r.key = "" })},
	{id: "key.short", source: CoreAPI, rule: "An Idempotency-Key of 7 characters is answered 400", run: sending(400, keyOf(7))},
	{id: "key.long", source: CoreAPI, rule: "An Idempotency-Key of 129 characters is answered 400", run: sending(400, keyOf(129))},
	{id: "key.shortest", source: CoreAPI, rule: "An Idempotency-Key of 8 characters is accepted", run: ordering(202, func(o *order) { o.IdempotencyKey = randomText(8) })},
	{id: "key.longest", source: CoreAPI, rule: "An Idempotency-Key of 128 characters is accepted", run: ordering(202, func(o *order) { o.IdempotencyKey = randomText(128) })},
}

var authChecks = []check{
	{id: "auth.missing", source: CoreAPI, rule: "A start without a token is answered 401", run: guarded(sending(401, func(r *request) { r.token = noToken }))},
	{id: "auth.wrong", source: CoreAPI, rule: "A start with a wrong token is answered 401", run: guarded(sending(401, func(r *request) { r.token = wrongToken }))},
	{id: "auth.challenge", source: Habit, rule: "A 401 carries WWW-Authenticate: Bearer", run: guarded(authChallenge)},
	{id: "auth.status", source: CoreAPI, rule: "A status cannot be read without a token", run: guarded(onRefused(func(s *suite, r *run) error {
		return s.want(reading(r).anonymous(), 401)
	}))},
}

// sending makes a check that alters the request for an impossible order.
func sending(code int, alter func(*request)) func(*suite) error {
	return func(s *suite) error {
		req := s.starting(s.impossible())
		alter(&req)
		return s.startGets(req, code)
	}
}

// ordering makes a check that alters an impossible order.
func ordering(code int, alter func(*order)) func(*suite) error {
	return func(s *suite) error {
		o := s.impossible()
		alter(&o)
		return s.startGets(s.starting(o), code)
	}
}

func (s *suite) startGets(req request, code int) error {
	x, err := s.start(req)
	if err != nil {
		return err
	}
	return x.answers(code)
}

func withMember(name string) func(*order) {
	return func(o *order) { o.Others = document.Extensions{name: document.Raw(`["peanuts"]`)} }
}

func keyOf(length int) func(*request) { return func(r *request) { r.key = randomText(length) } }

func guarded(check func(*suite) error) func(*suite) error {
	return func(s *suite) error {
		if s.Token == "" {
			return errNeedsToken
		}
		return check(s)
	}
}

// takesCookwalaJSON makes sure that a target without the media type fails once,
// and not at every check that has a body.
func takesCookwalaJSON(s *suite) error {
	err := s.startGets(s.starting(s.impossible()), 202)
	if err != nil {
		s.mediaType = mediaJSON
	}
	return err
}

func versionUnsupported(s *suite) error {
	o := s.impossible()
	o.Core = "0.3.0"
	x, err := s.start(s.starting(o))
	if err != nil {
		return err
	}
	var problem struct {
		Type    string                  `json:"type"`
		Refusal execution.RefusalReason `json:"refusal"`
	}
	named := x.is(400) && x.decode(&problem) && (problem.Refusal == execution.UnsupportedVersion || strings.HasSuffix(problem.Type, "/unsupported-version"))
	if x.is(202) {
		r, err := s.decided(x)
		if err != nil {
			return err
		}
		named = r.status().Refusal.Reason == execution.UnsupportedVersion
	}
	return x.require(named, `HTTP 400 with "refusal": "unsupported_version", or 202 and refused for that reason`)
}

func versionPatch(s *suite) error {
	o := s.impossible()
	o.Core = "0.2.99"
	r, err := s.place(s.starting(o))
	if err != nil {
		return err
	}
	return r.seen.require(r.status().Refusal.Reason != execution.UnsupportedVersion, "a refusal of the unknown recipe, not of the version")
}

func authChallenge(s *suite) error {
	x, err := s.start(s.starting(s.impossible()).anonymous())
	if err == nil {
		err = x.answers(401)
	}
	if err != nil {
		return because("auth.missing", err)
	}
	challenges := strings.ToLower(strings.Join(x.header.Values("WWW-Authenticate"), ","))
	return x.require(strings.Contains(challenges, "bearer"), "the header WWW-Authenticate: Bearer")
}
