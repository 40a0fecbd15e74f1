package rescue

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A Scope is a kind of change that an access token may make.
type Scope string

// The scopes. The standard has the first three.
const (
	ScopeOffers     Scope = "offers"
	ScopeClaims     Scope = "claims"
	ScopeRecords    Scope = "records"
	ScopeCoordinate Scope = "coordinate"
)

// Values lists the scopes.
func (Scope) Values() []Scope {
	return []Scope{ScopeOffers, ScopeClaims, ScopeRecords, ScopeCoordinate}
}

// Scopes returns all that the organization may ask for.
func (o *Organization) Scopes() []Scope {
	return slices.DeleteFunc(Scope("").Values(), func(s Scope) bool { return s == ScopeCoordinate && !o.Coordinator })
}

// TokenLife is how long an access token works.
const TokenLife = time.Hour

const tokenPrefix = "cwt_"

// A grant is what an access token says. Nothing is stored: the token is sealed
// with the program's key and the member's credential, and ends with either.
type grant struct {
	Org    string  `json:"org"`
	Scopes []Scope `json:"scopes"`
	Until  int64   `json:"until"`
}

// Tokens makes and reads access tokens. Key is known to the server alone, so that
// a copy of the database, which has the hashes of secrets, makes no tokens.
type Tokens struct {
	Program *Program
	Key     []byte
}

func (t Tokens) seal(said string, o *Organization) string {
	mac := hmac.New(sha256.New, t.Key)
	mac.Write([]byte(o.SecretHash + "\n" + said))
	return tokenPrefix + said + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Issue returns an access token for a member.
func (t Tokens) Issue(o *Organization, scopes []Scope) (string, error) {
	data, err := json.Marshal(grant{o.ID, scopes, t.Program.now().Add(TokenLife).Unix()})
	return t.seal(base64.RawURLEncoding.EncodeToString(data), o), err
}

// Identify returns the member whose access token or secret this is, or nil.
func (t Tokens) Identify(ctx context.Context, bearer string) (*Organization, []Scope, error) {
	token, isToken := strings.CutPrefix(bearer, tokenPrefix)
	if !isToken {
		o, err := t.Program.Authenticate(ctx, bearer)
		if o == nil {
			return nil, nil, err
		}
		return o, o.Scopes(), nil
	}
	g, said := readGrant(token)
	if t.Program.now().Unix() >= g.Until {
		return nil, nil, nil
	}
	o, err := t.Program.store.Organization(ctx, g.Org)
	if o == nil || o.Disabled || !hmac.Equal([]byte(bearer), []byte(t.seal(said, o))) {
		return nil, nil, err
	}
	return o, g.Scopes, nil
}

// readGrant returns one that has long ended if the token cannot be read.
func readGrant(token string) (g grant, said string) {
	said, _, _ = strings.Cut(token, ".")
	if data, err := base64.RawURLEncoding.DecodeString(said); err != nil || json.Unmarshal(data, &g) != nil {
		return grant{}, said
	}
	return g, said
}
