package credential

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// A token is an SD-JWT whose form is sound. No signature of it has been checked.
type token struct {
	Credential
	jwt         string
	jws         *jose.JSONWebSignature
	hash        string
	disclosures []*disclosure
	places      map[string]bool
	// binding is the key binding JWT, and bound all that comes before it.
	bound, binding string

	notBefore time.Time
	audience  document.Raw
	hasStatus bool
	// holder is nil if the credential is bound to no key.
	holder *jose.JSONWebKey
}

// Read returns what a credential or a presentation says, and verifies nothing.
// It is for a subject to look into its own.
func Read(sdjwt string) (*Credential, error) {
	t, err := parse(sdjwt)
	if err != nil {
		return nil, err
	}
	return &t.Credential, nil
}

var compactForm = regexp.MustCompile(`^[\w.-]+~([\w-]+~)*[\w.-]*$`)

func parse(text string) (*token, error) {
	switch {
	case len(text) > Largest:
		return nil, fmt.Errorf("the credential is over the limit of %d KiB", Largest>>10)
	case !compactForm.MatchString(text):
		return nil, errors.New("this is not an SD-JWT, which is a JWT and its disclosures, each followed by ~; check that it was copied whole, on one line")
	case strings.Count(text, "~")-1 > MostDisclosures:
		return nil, fmt.Errorf("the credential is over the limit of %d disclosures", MostDisclosures)
	}
	parts := strings.Split(text, "~")
	t := &token{jwt: parts[0], binding: parts[len(parts)-1], hash: defaultHash}
	t.bound = strings.TrimSuffix(text, t.binding)
	var err error
	if t.jws, err = parseJWS("the credential", t.jwt, typCredential, typEarlier); err != nil {
		return nil, err
	}
	if json.Unmarshal(t.jws.UnsafePayloadWithoutVerification(), &t.Claims) != nil || t.Claims == nil {
		return nil, errors.New("the credential's payload is not a JSON object with each name once")
	}
	if err := t.unfold(parts[1 : len(parts)-1]); err != nil {
		return nil, err
	}
	if err := t.takeRegistered(); err != nil {
		return nil, err
	}
	return t, t.check()
}

func (t *token) unfold(disclosures []string) error {
	if name := t.Claims[memberHash]; name != nil && (json.Unmarshal(name, &t.hash) != nil || hashes[t.hash] == nil) {
		return fmt.Errorf("%s is none of sha-256, sha-384 and sha-512", memberHash)
	}
	delete(t.Claims, memberHash)
	t.places = map[string]bool{}
	u := unfolding{map[string]*disclosure{}, map[string]bool{}, t.places}
	for i, text := range disclosures {
		d, err := parseDisclosure(text)
		if err != nil {
			return fmt.Errorf("disclosure %d: %w", i+1, err)
		}
		sum := digest(t.hash, text)
		if u.byDigest[sum] != nil {
			return fmt.Errorf("disclosure %d: it comes twice", i+1)
		}
		u.byDigest[sum], t.disclosures = d, append(t.disclosures, d)
	}
	if err := u.object(t.Claims, "", 0); err != nil {
		return err
	}
	for i, d := range t.disclosures {
		if d.pointer == "" {
			return fmt.Errorf("disclosure %d: the credential does not refer to it; it was changed, or belongs to another", i+1)
		}
		// Its subject could withhold a limit, and we would never know.
		if name := strings.Split(d.pointer, "/")[1]; slices.Contains(registered, name) && name != "sub" && name != "iat" {
			return fmt.Errorf("disclosure %d: %s must not be selectively disclosable", i+1, name)
		}
	}
	return nil
}

// takeRegistered moves the registered claims from among the others.
func (t *token) takeRegistered() error {
	var cnf struct {
		JWK document.Raw `json:"jwk"`
	}
	into := map[string]any{
		"iss": &t.Issuer, "sub": &t.Subject, "vct": &t.Type, "aud": &t.audience, "cnf": &cnf,
		"iat": (*seconds)(&t.IssuedAt), "nbf": (*seconds)(&t.notBefore), "exp": (*seconds)(&t.Expires),
	}
	t.hasStatus = t.Claims["status"] != nil
	for _, name := range registered {
		if value := t.Claims[name]; value != nil && into[name] != nil && (value.Kind() == 'n' || json.Unmarshal(value, into[name]) != nil) {
			return fmt.Errorf("the claim %s has a value of the wrong kind", name)
		}
		delete(t.Claims, name)
	}
	if cnf.JWK != nil {
		t.holder = new(jose.JSONWebKey)
		if t.holder.UnmarshalJSON(cnf.JWK) != nil || !t.holder.IsPublic() {
			return errors.New("the claim cnf does not hold a public key")
		}
	}
	return nil
}

// seconds is a time as a JWT writes it.
type seconds time.Time

// lastSecond is that of the year 9999.
const lastSecond = 253402300799

func (s *seconds) UnmarshalJSON(data []byte) error {
	var n float64
	if json.Unmarshal(data, &n) != nil || n < 0 || n > lastSecond {
		return errors.New("a time is a number of seconds since 1970")
	}
	*s = seconds(time.UnixMilli(int64(n * 1000)).UTC())
	return nil
}
