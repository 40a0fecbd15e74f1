package credential

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"hash"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// The names that SD-JWT keeps for itself.
const (
	memberDigests = "_sd"
	memberElement = "..."
	memberHash    = "_sd_alg"
)

const defaultHash = "sha-256"

var (
	hashes    = map[string]func() hash.Hash{defaultHash: sha256.New, "sha-384": sha512.New384, "sha-512": sha512.New}
	base64url = base64.RawURLEncoding
)

func digest(algorithm, text string) string {
	h := hashes[algorithm]()
	h.Write([]byte(text))
	return base64url.EncodeToString(h.Sum(nil))
}

// A disclosure is a member of an object, or with no name an element of an array.
type disclosure struct {
	// text is as it was received, which is what its digest is of.
	text  string
	name  *string
	value document.Raw
	// pointer is where it belongs among the claims, once that has been found.
	pointer string
}

// conceal returns the disclosure of a name and a value, or of a value alone.
func conceal(content ...any) (string, error) {
	data, err := json.Marshal(append([]any{rand.Text()}, content...)) // the salt has 130 bits
	return base64url.EncodeToString(data), err
}

func parseDisclosure(text string) (*disclosure, error) {
	data, err := base64url.DecodeString(text)
	var parts []document.Raw
	if err != nil || json.Unmarshal(data, &parts) != nil || len(parts) < 2 || len(parts) > 3 || parts[0].Kind() != '"' {
		return nil, errors.New("it is not a salt and a claim in base64url")
	}
	d := &disclosure{text: text, value: parts[len(parts)-1]}
	if len(parts) == 3 {
		if json.Unmarshal(parts[1], &d.name) != nil || d.name == nil {
			return nil, errors.New("its claim's name is not a string")
		}
		if slices.Contains([]string{memberDigests, memberElement, memberHash}, *d.name) {
			return nil, fmt.Errorf("no claim may be named %s", *d.name)
		}
	}
	return d, nil
}

// An unfolding puts disclosures in the places of their digests, by section 7.1 of the RFC.
type unfolding struct {
	byDigest map[string]*disclosure
	met      map[string]bool
	// places has the pointer of every value of the result.
	places map[string]bool
}

// take returns nil for a claim that is withheld, and for a decoy.
func (u *unfolding) take(value document.Raw) (*disclosure, error) {
	var sum string
	if value.Kind() != '"' || json.Unmarshal(value, &sum) != nil {
		return nil, errors.New("a digest is not a string")
	}
	if u.met[sum] {
		return nil, errors.New("a digest comes twice")
	}
	u.met[sum] = true
	return u.byDigest[sum], nil
}

func (u *unfolding) value(v document.Raw, pointer string, depth int) (document.Raw, error) {
	if depth > deepest {
		return nil, fmt.Errorf("the claims are nested over the limit of %d levels", deepest)
	}
	u.places[pointer] = true
	switch v.Kind() {
	case '{':
		var members map[string]document.Raw
		if err := json.Unmarshal(v, &members); err != nil {
			return nil, err
		}
		if err := u.object(members, pointer, depth); err != nil {
			return nil, err
		}
		return json.Marshal(members, json.Deterministic(true))
	case '[':
		return u.array(v, pointer, depth)
	}
	return v, nil
}

func (u *unfolding) object(members map[string]document.Raw, pointer string, depth int) (err error) {
	if members[memberElement] != nil || members[memberHash] != nil {
		return fmt.Errorf("%s or %s is out of its place", memberElement, memberHash)
	}
	var digests []document.Raw
	if list := members[memberDigests]; list != nil && (list.Kind() != '[' || json.Unmarshal(list, &digests) != nil) {
		return fmt.Errorf("%s is not a list of digests", memberDigests)
	}
	delete(members, memberDigests)
	for _, sum := range digests {
		switch d, err := u.take(sum); {
		case err != nil:
			return err
		case d == nil:
		case d.name == nil:
			return errors.New("an object refers to the disclosure of an array's element")
		case members[*d.name] != nil:
			return fmt.Errorf("the claim %.80q is there already, and is disclosed again", *d.name)
		default:
			members[*d.name], d.pointer = d.value, pointer+document.Pointer(*d.name)
		}
	}
	for name, member := range members {
		if members[name], err = u.value(member, pointer+document.Pointer(name), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (u *unfolding) array(v document.Raw, pointer string, depth int) (document.Raw, error) {
	var elements, shown []document.Raw
	if err := json.Unmarshal(v, &elements); err != nil {
		return nil, err
	}
	for _, element := range elements {
		place := pointer + document.Pointer(len(shown))
		var members map[string]document.Raw
		if json.Unmarshal(element, &members) == nil && len(members) == 1 && members[memberElement] != nil {
			d, err := u.take(members[memberElement])
			switch {
			case err != nil:
				return nil, err
			case d == nil:
				continue
			case d.name != nil:
				return nil, errors.New("an array refers to the disclosure of an object's member")
			}
			element, d.pointer = d.value, place
		}
		element, err := u.value(element, place, depth+1)
		if err != nil {
			return nil, err
		}
		shown = append(shown, element)
	}
	return json.Marshal(shown)
}
