package credential

import (
	"fmt"
	"regexp"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/trust"
)

// The values of typ, which keep one kind of JWT from passing for another.
const (
	typCredential = "dc+sd-jwt"
	// typEarlier is what issuers wrote before that.
	typEarlier = "vc+sd-jwt"
	typBinding = "kb+jwt"
)

// opaque lets JOSE sign with a key that it cannot see.
type opaque struct {
	signer *trust.Signer
	kid    string
}

func (o opaque) Public() *jose.JSONWebKey { return &jose.JSONWebKey{KeyID: o.kid} }

func (o opaque) Algs() []jose.SignatureAlgorithm {
	return []jose.SignatureAlgorithm{jose.SignatureAlgorithm(o.signer.Record().Alg)}
}

func (o opaque) SignPayload(input []byte, _ jose.SignatureAlgorithm) ([]byte, error) {
	return o.signer.SignJWS(input)
}

func (o opaque) sign(typ string, claims any) (string, error) {
	payload, err := json.Marshal(claims, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: o.Algs()[0], Key: o}, new(jose.SignerOptions).WithType(jose.ContentType(typ)))
	if err != nil {
		return "", err
	}
	jws, err := signer.Sign(payload)
	if err != nil {
		return "", err
	}
	return jws.CompactSerialize()
}

var compactJWS = regexp.MustCompile(`^[\w-]+\.[\w-]+\.[\w-]+$`)

// parseJWS checks no signature. What names the JWT in an error.
func parseJWS(what, text string, types ...string) (*jose.JSONWebSignature, error) {
	if !compactJWS.MatchString(text) {
		return nil, fmt.Errorf("%s is not a signed JWT; check that it was copied whole", what)
	}
	jws, err := jose.ParseSignedCompact(text, []jose.SignatureAlgorithm{jose.EdDSA, jose.ES256})
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", what, err)
	}
	header := jws.Signatures[0].Protected.ExtraHeaders
	if header["crit"] != nil || header["b64"] != nil {
		return nil, fmt.Errorf("%s has a critical header that is not supported", what)
	}
	for _, typ := range types {
		if header[jose.HeaderType] == typ {
			return jws, nil
		}
	}
	return nil, fmt.Errorf("%s does not have the typ %s", what, types[0])
}
