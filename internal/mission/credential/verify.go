package credential

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

const (
	// Freshness is how long a presentation counts after it was made.
	Freshness = 5 * time.Minute
	// skew is how far ahead of ours another's clock may be.
	skew = time.Minute
)

// Verify checks a presentation that was made for this audience and nonce by the
// holder of the subject's key. It is for the caller to use a nonce only once,
// and to see that the type and the subject are those that it expects.
func Verify(presentation string, issuers trust.Keyring, audience, nonce string, now time.Time) (*Credential, error) {
	if audience == "" || nonce == "" {
		return nil, errNoChallenge
	}
	t, err := verified(presentation, issuers, now)
	if err != nil {
		return nil, err
	}
	if err := t.verifyBinding(audience, nonce, now); err != nil {
		return nil, err
	}
	return &t.Credential, nil
}

// VerifyIssued checks a credential that has no key binding. That shows what the
// issuer said, and not that whoever has the text is its subject.
func VerifyIssued(sdjwt string, issuers trust.Keyring, now time.Time) (*Credential, error) {
	t, err := verified(sdjwt, issuers, now)
	switch {
	case err != nil:
		return nil, err
	case t.binding != "":
		return nil, errPresented
	}
	return &t.Credential, nil
}

func verified(text string, issuers trust.Keyring, now time.Time) (*token, error) {
	t, err := parse(text)
	if err != nil {
		return nil, err
	}
	if reason := t.verifyIssuer(issuers); reason != trust.OK {
		return nil, fmt.Errorf("the signature of %.200s: %s (%s)", t.Issuer, reason.Explain(), reason)
	}
	if t.hasStatus {
		return nil, errors.New("the credential may have been revoked in a status list, which is not fetched; ask its issuer for one without")
	}
	return t, t.inForce(now)
}

// verifyIssuer tries the key that the header names, or else each of the issuer's.
func (t *token) verifyIssuer(issuers trust.Keyring) trust.Reason {
	kid, reason := t.jws.Signatures[0].Protected.KeyID, trust.UnknownKey
	for _, r := range issuers {
		if named := r.Kid == kid || r.Kid == t.Issuer+kid || kid == "" && r.Owner() == t.Issuer; !named {
			continue
		}
		reason = trust.BadSignature
		if key, err := r.Public(); err == nil {
			if _, err := t.jws.Verify(key); err == nil {
				return issuers.MaySign(r.Kid, t.Issuer, t.IssuedAt)
			}
		}
	}
	return reason
}

func (t *token) inForce(now time.Time) error {
	for _, from := range []time.Time{t.IssuedAt, t.notBefore} {
		if from.After(now.Add(skew)) {
			return fmt.Errorf("the credential does not count before %s", document.TimestampOf(from))
		}
	}
	if !now.Before(t.Expires) {
		return fmt.Errorf("the credential expired at %s; ask its issuer for a new one", document.TimestampOf(t.Expires))
	}
	return nil
}

// verifyBinding follows section 7.3 of the RFC.
func (t *token) verifyBinding(audience, nonce string, now time.Time) error {
	switch {
	case t.binding == "":
		return errors.New("there is no key binding, so anyone may have copied this; ask its subject to present it")
	case t.holder == nil:
		return errUnbound
	case t.audience != nil && !names(t.audience, audience):
		return errors.New("the credential was issued for another audience")
	}
	jws, err := parseJWS("the key binding", t.binding, typBinding)
	if err != nil {
		return err
	}
	payload, err := jws.Verify(t.holder.Key)
	if err != nil {
		return errors.New("the key binding is not signed by the subject's key")
	}
	var claims struct {
		Audience  string   `json:"aud"`
		Nonce     string   `json:"nonce"`
		Hash      string   `json:"sd_hash"`
		IssuedAt  seconds  `json:"iat"`
		NotBefore seconds  `json:"nbf"`
		Expires   *seconds `json:"exp"`
	}
	err = json.Unmarshal(payload, &claims)
	switch made := time.Time(claims.IssuedAt); {
	case err != nil:
		return fmt.Errorf("the key binding cannot be read: %w", err)
	case claims.Hash != digest(t.hash, t.bound):
		return errors.New("the key binding is for other disclosures than these (sd_hash)")
	case claims.Audience != audience:
		return errors.New("the presentation was made for another audience")
	case claims.Nonce != nonce:
		return errors.New("the presentation was made for another nonce")
	case made.After(now.Add(skew)) || time.Time(claims.NotBefore).After(now.Add(skew)):
		return errors.New("the presentation is dated in the future; check both clocks")
	case now.Sub(made) > Freshness || claims.Expires != nil && !now.Before(time.Time(*claims.Expires)):
		return errors.New("the presentation is stale, as any is after 5 minutes; ask for a new one")
	}
	return nil
}

// names reports whether an aud, which is a string or a list of them, has the audience.
func names(aud document.Raw, audience string) bool {
	var one string
	var all []string
	return json.Unmarshal(aud, &one) == nil && one == audience || json.Unmarshal(aud, &all) == nil && slices.Contains(all, audience)
}
