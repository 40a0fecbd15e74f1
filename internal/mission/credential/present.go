package credential

import (
	"crypto"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

var (
	errNoChallenge = errors.New("a presentation needs an audience and a nonce, both from its verifier")
	errPresented   = errors.New("this is a presentation, with a key binding; give the credential as it was issued")
	errUnbound     = errors.New("the credential names no key of its subject (cnf.jwk), so nobody can present it")
)

// Present shows some claims of a credential to one verifier, once. Each of
// disclose is a claim's name, or a JSON pointer such as /missionTypes/0, and
// shows all that is under it.
func Present(sdjwt string, subject *trust.Signer, disclose []string, audience, nonce string, now time.Time) (string, error) {
	t, err := parse(sdjwt)
	switch {
	case err != nil:
		return "", err
	case t.binding != "":
		return "", errPresented
	case audience == "" || nonce == "":
		return "", errNoChallenge
	case t.holder == nil:
		return "", errUnbound
	}
	key, _ := subject.Record().Public() // a signer's key is sound
	if own, ok := key.(interface{ Equal(crypto.PublicKey) bool }); !ok || !own.Equal(t.holder.Key) {
		return "", fmt.Errorf("the credential is bound to another key than %s; present it with the key that it was issued to", subject)
	}
	if err := t.inForce(now); err != nil {
		return "", err
	}
	chosen, err := t.choose(disclose)
	if err != nil {
		return "", err
	}
	bound := join(t.jwt, chosen)
	binding, err := opaque{signer: subject}.sign(typBinding, map[string]any{"aud": audience, "nonce": nonce, "iat": now.Unix(), "sd_hash": digest(t.hash, bound)})
	if err != nil {
		return "", err
	}
	if len(bound)+len(binding) > Largest {
		return "", fmt.Errorf("the presentation is over the limit of %d KiB; disclose less", Largest>>10)
	}
	return bound + binding, nil
}

// choose returns the disclosures at, under and on the way to each of the claims.
func (t *token) choose(claims []string) (chosen []string, err error) {
	pointers := []string{"/sub", "/iat"} // another issuer may have concealed these, and a verifier needs them
	for _, claim := range claims {
		pointer := claim
		if !strings.HasPrefix(claim, "/") {
			pointer = document.Pointer(claim)
		}
		if !t.places[pointer] {
			return nil, fmt.Errorf("the credential has no claim %.80q", claim)
		}
		pointers = append(pointers, pointer)
	}
	for _, d := range t.disclosures {
		if slices.ContainsFunc(pointers, func(p string) bool {
			return strings.HasPrefix(p+"/", d.pointer+"/") || strings.HasPrefix(d.pointer, p+"/")
		}) {
			chosen = append(chosen, d.text)
		}
	}
	return chosen, nil
}
