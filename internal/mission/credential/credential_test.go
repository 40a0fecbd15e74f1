package credential

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

var now = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)

const audience, nonce = "did:web:grocer.example", "n-1"

type object = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type parties struct {
	issuer, subject *trust.Signer
	keys            trust.Keyring
}

func newParties(alg document.Algorithm) parties {
	issuer := must(trust.GenerateKey(alg, "did:web:maker.example#1", "", now.Add(-time.Hour)))
	return parties{issuer, must(trust.GenerateKey(alg, "", "", now.Add(-time.Hour))), trust.Keyring{issuer.Record()}}
}

func (p parties) autonomy() Claims {
	return Claims{TypeAutonomy, p.subject.Record().Owner(), p.subject.Record(), now, now.Add(time.Hour), map[string]document.Raw{
		"level": document.Raw(`"CA2"`), "device": document.Raw(`"robot-1"`), "missionTypes": document.Raw(`["cook_meal","restock"]`), "serial": document.Raw(`12345678901234567890.10`),
	}}
}

// craft signs a payload that Issue would not write. A nil member is left out.
func (p parties) craft(members object, disclosures ...string) string {
	payload := object{
		"iss": p.issuer.Record().Owner(), "sub": p.subject.Record().Owner(), "vct": "x", "iat": now.Unix(), "exp": now.Unix() + 3600,
		"cnf": object{"jwk": jose.JSONWebKey{Key: must(p.subject.Record().Public())}},
	}
	maps.Copy(payload, members)
	maps.DeleteFunc(payload, func(_ string, v any) bool { return v == nil })
	return join(must(opaque{signer: p.issuer}.sign(typCredential, payload)), disclosures)
}

func bind(by *trust.Signer, typ, sdjwt string, members object) string {
	payload := object{"aud": audience, "nonce": nonce, "iat": now.Unix(), "sd_hash": digest(defaultHash, sdjwt)}
	maps.Copy(payload, members)
	maps.DeleteFunc(payload, func(_ string, v any) bool { return v == nil })
	return sdjwt + must(opaque{signer: by}.sign(typ, payload))
}

func sums(disclosures ...string) (digests []string) {
	for _, d := range disclosures {
		digests = append(digests, digest(defaultHash, d))
	}
	return digests
}

func element(d string) object { return object{"...": sums(d)[0]} }

func (p parties) shown(sdjwt string, disclose ...string) string {
	c := must(Verify(must(Present(sdjwt, p.subject, disclose, audience, nonce, now)), p.keys, audience, nonce, now))
	return string(must(json.Marshal(c.Claims, json.Deterministic(true))))
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestAVerifierSeesOnlyWhatIsDisclosed(t *testing.T) {
	for _, alg := range []document.Algorithm{document.EdDSA, document.ES256} {
		p := newParties(alg)
		sdjwt := must(Issue(p.issuer, p.autonomy()))
		for disclose, want := range map[string]string{
			"":                      `{}`,
			"level /missionTypes/1": `{"level":"CA2","missionTypes":["restock"]}`,
			"missionTypes serial":   `{"missionTypes":["cook_meal","restock"],"serial":12345678901234567890.10}`,
		} {
			if got := p.shown(sdjwt, strings.Fields(disclose)...); got != want {
				t.Errorf("%s, %q: %s", alg, disclose, got)
			}
		}
		if c := must(Read(sdjwt)); must(c.Autonomy()).Device != "robot-1" || c.Issuer != "did:web:maker.example" || !c.Expires.Equal(now.Add(time.Hour)) {
			t.Errorf("%+v", c)
		}
	}
}

func TestNestedDisclosuresAndDecoys(t *testing.T) {
	p := newParties(document.EdDSA)
	city, street := must(conceal("city", nil)), must(conceal("street", "Nile"))
	home := must(conceal(object{"_sd": sums(city, street, "decoy")}))
	sdjwt := p.craft(object{"homes": []any{element("withheld"), element(home), 7}}, city, home, street)
	for disclose, want := range map[string]string{
		"": `{"homes":[7]}`, "/homes/0/city": `{"homes":[{"city":null},7]}`, "homes": `{"homes":[{"city":null,"street":"Nile"},7]}`,
	} {
		if got := p.shown(sdjwt, strings.Fields(disclose)...); got != want {
			t.Errorf("%q: %s", disclose, got)
		}
	}
}

func TestWhatAVerifierRejects(t *testing.T) {
	p, other := newParties(document.EdDSA), newParties(document.EdDSA)
	member, item := must(conceal("a", 1)), must(conceal(1))
	holding := func(d string) string { return p.craft(object{"_sd": sums(d)}, d) }
	encoded := func(text string) string { return base64url.EncodeToString([]byte(text)) }
	headed := func(header string) string {
		_, rest, _ := strings.Cut(p.craft(nil), ".")
		return encoded(header) + "." + rest
	}
	nested := must(conceal("b", object{"_sd": sums(member)}))
	for _, c := range [][2]string{
		{"not an SD-JWT", strings.TrimSuffix(p.craft(nil), "~")},
		{"not an SD-JWT", p.craft(nil) + "~"},
		{"algorithm", headed(`{"alg":"none","typ":"dc+sd-jwt"}`)},
		{"algorithm", headed(`{"alg":"HS256","typ":"dc+sd-jwt"}`)},
		{"the typ", headed(`{"alg":"EdDSA","typ":"JWT"}`)},
		{"critical", headed(`{"alg":"EdDSA","typ":"dc+sd-jwt","crit":["x"]}`)},
		{"bad_signature", other.craft(nil)},
		{"unknown_key", p.craft(object{"iss": "did:web:other.example"})},
		{"_sd_alg is none", p.craft(object{"_sd_alg": "sha-1"})},
		{"out of its place", p.craft(object{"a": object{"_sd_alg": "sha-256"}})},
		{"out of its place", p.craft(object{"a": []any{object{"...": "x", "b": 1}}})},
		{"not a list", p.craft(object{"_sd": "x"})},
		{"not a string", p.craft(object{"_sd": []int{1}})},
		{"an array's element", holding(item)},
		{"an object's member", p.craft(object{"a": []any{element(member)}}, member)},
		{"named _sd", holding(must(conceal("_sd", 1)))},
		{"named ...", holding(must(conceal("...", 1)))},
		{"not a string", holding(encoded(`["salt",null,1]`))},
		{"not a salt", holding(encoded(`[1,"a",1]`))},
		{"not a salt", holding(encoded(`["salt","a",1,2]`))},
		{"there already", p.craft(object{"a": 2, "_sd": sums(member)}, member)},
		{"digest comes twice", p.craft(object{"_sd": sums("decoy", "decoy")})},
		{"digest comes twice", p.craft(object{"_sd": sums(member, nested)}, nested)},
		{"it comes twice", p.craft(object{"_sd": sums(member)}, member, member)},
		{"does not refer", p.craft(nil, member)},
		{"does not refer", p.craft(object{"_sd": sums(nested)}, member)},
		{"selectively", holding(must(conceal("nbf", 1)))},
		{"expiry", p.craft(object{"exp": nil})},
		{"wrong kind", p.craft(object{"nbf": "soon"})},
		{"expired", p.craft(object{"iat": now.Unix() - 9, "exp": now.Unix()})},
		{"not count before", p.craft(object{"nbf": now.Unix() + 61})},
		{"issued for another audience", p.craft(object{"aud": []string{"x"}})},
		{"status list", p.craft(object{"status": object{}})},
		{"names no key", p.craft(object{"cnf": nil})},
		{"CA0 to CA5", p.craft(object{"vct": TypeAutonomy, "level": "CA6"})},
		{"16 levels", p.craft(object{"a": document.Raw(strings.Repeat("[", 20) + strings.Repeat("]", 20))})},
		{"256 disclosures", p.craft(nil) + strings.Repeat("a~", 257)},
		{"64 KiB", p.craft(object{"a": strings.Repeat("a", Largest)})},
	} {
		_, err := Verify(bind(p.subject, typBinding, c[1], nil), p.keys, audience, nonce, now)
		wantError(t, err, c[0])
	}

	sound := holding(member)
	with := func(members object) string { return bind(p.subject, typBinding, sound, members) }
	for _, c := range [][2]string{
		{"no key binding", sound},
		{"the subject's key", bind(other.subject, typBinding, sound, nil)},
		{"the typ", bind(p.subject, "JWT", sound, nil)},
		{"sd_hash", strings.Replace(with(nil), member+"~", "", 1)},
		{"sd_hash", with(object{"sd_hash": nil})},
		{"another audience", with(object{"aud": "x"})},
		{"another nonce", with(object{"nonce": nil})},
		{"stale", with(object{"iat": now.Unix() - 301})},
		{"stale", with(object{"iat": nil})},
		{"stale", with(object{"exp": now.Unix()})},
		{"future", with(object{"iat": now.Unix() + 61})},
	} {
		_, err := Verify(c[1], p.keys, audience, nonce, now)
		wantError(t, err, c[0])
	}
	_, err := VerifyIssued(with(nil), p.keys, now)
	wantError(t, err, "is a presentation")
}

func TestTheIssuersKeyMustCount(t *testing.T) {
	p := newParties(document.ES256)
	sdjwt, before, after := must(Issue(p.issuer, p.autonomy())), document.TimestampOf(now.Add(-time.Second)), document.TimestampOf(now.Add(time.Second))
	for _, c := range []struct {
		want   trust.Reason
		change func(*trust.KeyRecord)
	}{
		{trust.KeyNotValid, func(r *trust.KeyRecord) { r.ValidTo = before }},
		{trust.KeyRevoked, func(r *trust.KeyRecord) { r.RevokedAt = before }},
		{trust.KeyRevoked, func(r *trust.KeyRecord) { r.RevokedAt, r.RevocationReason = after, trust.Compromised }},
		{trust.WrongActor, func(r *trust.KeyRecord) { r.Actor = "did:web:other.example" }},
	} {
		changed := p.issuer.Record()
		c.change(&changed)
		_, err := VerifyIssued(sdjwt, trust.Keyring{p.issuer.Record(), changed}, now)
		wantError(t, err, string(c.want))
	}
}

func TestWhatIsNotIssued(t *testing.T) {
	p := newParties(document.EdDSA)
	for want, spoil := range map[string]func(*Claims){
		"not a DID":    func(c *Claims) { c.Subject = "person:me" },
		"cannot hold":  func(c *Claims) { c.SubjectKey = p.issuer.Record() },
		"later expiry": func(c *Claims) { c.Expires = now },
		"needs the":    func(c *Claims) { delete(c.Claims, "device") },
		`named "exp"`:  func(c *Claims) { c.Claims["exp"] = document.Raw(`1`) },
		"not JSON":     func(c *Claims) { c.Claims["a"] = document.Raw(`{`) },
	} {
		c := p.autonomy()
		spoil(&c)
		_, err := Issue(p.issuer, c)
		wantError(t, err, want)
	}
	_, err := p.issuer.SignJWS([]byte(`{"alg":"EdDSA"}`))
	wantError(t, err, "signing input")
}
