package credential

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// Claims are what to issue.
type Claims struct {
	Type string
	// Subject is a DID, and SubjectKey the key of its own that presents the credential.
	Subject           string
	SubjectKey        trust.KeyRecord
	IssuedAt, Expires time.Time
	// Claims can each be shown or withheld, and so can each of an autonomy's mission types.
	Claims map[string]document.Raw
}

// Issue returns a credential with all its disclosures, for its subject alone.
// The issuer is the owner of the key.
func Issue(issuer *trust.Signer, c Claims) (string, error) {
	record := issuer.Record()
	said := Credential{c.Type, record.Owner(), c.Subject, c.IssuedAt, c.Expires, c.Claims}
	if err := said.check(); err != nil {
		return "", err
	}
	key, err := c.SubjectKey.Public()
	if err != nil {
		return "", fmt.Errorf("the subject's key: %w", err)
	}
	if reason := (trust.Keyring{c.SubjectKey}).MaySign(c.SubjectKey.Kid, c.Subject, c.IssuedAt); reason != trust.OK {
		return "", fmt.Errorf("%s cannot hold a credential for %s: %s", c.SubjectKey.Kid, c.Subject, reason.Explain())
	}
	digests, disclosures, err := concealAll(&said)
	if err != nil {
		return "", err
	}
	jwt, err := opaque{issuer, record.Kid}.sign(typCredential, map[string]any{
		"iss": said.Issuer, "sub": c.Subject, "vct": c.Type, "iat": c.IssuedAt.Unix(), "exp": c.Expires.Unix(),
		"cnf": map[string]any{"jwk": jose.JSONWebKey{Key: key}}, memberHash: defaultHash, memberDigests: digests,
	})
	if err != nil {
		return "", err
	}
	// Nothing is issued that a verifier would refuse: for its size, its names or its key.
	sdjwt := join(jwt, disclosures)
	if _, err := VerifyIssued(sdjwt, trust.Keyring{record}, c.IssuedAt); err != nil {
		return "", err
	}
	return sdjwt, nil
}

func join(jwt string, disclosures []string) string {
	return strings.Join(slices.Concat([]string{jwt}, disclosures, []string{""}), "~")
}

func concealAll(c *Credential) (digests, disclosures []string, err error) {
	values := map[string]any{}
	for name, value := range c.Claims {
		if name == "" || slices.Contains(registered, name) {
			return nil, nil, fmt.Errorf("a claim cannot be named %q; choose another name", name)
		}
		values[name] = value
	}
	if c.Type == TypeAutonomy {
		a, err := c.Autonomy()
		if err != nil || a.Level == "" || a.Device == "" || len(a.MissionTypes) == 0 {
			return nil, nil, fmt.Errorf("a credential of the type %s needs the claims level, device and missionTypes", TypeAutonomy)
		}
		var elements []map[string]string
		for _, name := range a.MissionTypes {
			text, err := conceal(name)
			if err != nil {
				return nil, nil, err
			}
			disclosures, elements = append(disclosures, text), append(elements, map[string]string{memberElement: digest(defaultHash, text)})
		}
		values["missionTypes"] = elements
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text, err := conceal(name, values[name])
		if err != nil {
			return nil, nil, fmt.Errorf("the claim %.80q is not JSON: %w", name, err)
		}
		disclosures, digests = append(disclosures, text), append(digests, digest(defaultHash, text))
	}
	slices.Sort(digests) // their order would give the names away
	return digests, disclosures, nil
}
