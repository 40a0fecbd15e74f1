package trust

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
)

// A Disclosure stands in for a value that not every reader may see. A signature
// covers the digest alone; a copy for a reader who may see the value adds it
// and its salt.
type Disclosure struct {
	Digest     string              `json:"digest" is:"hash"`
	Salt       string              `json:"salt,omitzero" minLength:"22"`
	Value      document.Raw        `json:"value,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// saltSize is in bytes. It keeps a value with few possibilities from being guessed.
const saltSize = 16

// NewDisclosure wraps a JSON value, with a new salt.
func NewDisclosure(value document.Raw) (d Disclosure, err error) {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // never fails
	d.Salt, d.Value = encode(salt), value
	d.Digest, err = d.digest()
	return d, err
}

// Verify reports whether d has a salt of at least 128 bits and a value, and
// they give its digest.
func (d Disclosure) Verify() bool {
	digest, err := d.digest()
	return err == nil && digest == d.Digest && len(d.Salt) >= base64.RawURLEncoding.EncodedLen(saltSize)
}

func (d Disclosure) digest() (string, error) {
	salted, err := document.Parse("disclosure", slices.Concat([]byte("["), raw(d.Salt), []byte(","), d.Value, []byte("]")))
	if err != nil {
		return "", err
	}
	return salted.Hash(), nil
}

// Conceal returns doc with the value at each JSON pointer wrapped in a
// [Disclosure]. The result is the holder's copy and still shows every value:
// sign it, keep it, and hand out what [Disclose] makes of it.
func Conceal(doc *document.Document, pointers ...string) (*document.Document, error) {
	taken := disclosed(doc)
	form := formOf(doc)
	// A verifier needs these to tell who had to sign what.
	needed := []string{"/kind", "/hash", "/signature", form.signatory, form.unsigned}
	wrapped := map[string]document.Raw{}
	for _, pointer := range pointers {
		overlaps := func(other string) bool {
			a, b := jsontext.Pointer(pointer), jsontext.Pointer(other)
			return b != "" && (a.Contains(b) || b.Contains(a))
		}
		value := doc.At(pointer)
		switch {
		case value == nil || pointer == "":
			p := doc.Problem(pointer, "there is no such value to conceal")
			p.Suggestion = "give a JSON pointer such as /detail or /targets/0"
			return nil, &p
		case slices.ContainsFunc(needed, overlaps):
			return nil, new(doc.Problem(pointer, "this cannot be concealed, since a verifier needs it"))
		case slices.ContainsFunc(taken, overlaps):
			return nil, new(doc.Problem(pointer, "this overlaps another concealed value"))
		}
		d, err := NewDisclosure(value)
		if err != nil {
			return nil, err
		}
		wrapped[pointer] = raw(d)
		taken = append(taken, pointer)
	}
	return doc.Edit(wrapped)
}

// Disclose returns a copy of doc that shows the concealed values at the given
// pointers and only the digests of all others. A signature holds for every such
// copy. It is an error if any value in doc does not match its digest.
func Disclose(doc *document.Document, pointers ...string) (*document.Document, error) {
	shown := disclosed(doc)
	for _, pointer := range pointers {
		if !slices.Contains(shown, pointer) {
			p := doc.Problem(pointer, "this copy has no concealed value to show here")
			if len(shown) > 0 {
				p.Suggestion = "it has " + strings.Join(shown, ", ")
			}
			return nil, &p
		}
	}
	removed := map[string]document.Raw{}
	for _, at := range shown {
		d := Disclosure{Digest: text(doc.At(at + "/digest")), Salt: text(doc.At(at + "/salt")), Value: doc.At(at + "/value")}
		if !d.Verify() {
			return nil, new(doc.Problem(at, "the salt and the value do not give the digest"))
		}
		if !slices.Contains(pointers, at) {
			removed[at+"/salt"], removed[at+"/value"] = nil, nil
		}
	}
	if len(removed) == 0 {
		return doc, nil
	}
	return doc.Edit(removed)
}

// disclosed returns the pointers of the disclosures that have been filled in.
func disclosed(doc *document.Document) []string {
	if !bytes.Contains(doc.Canonical(), []byte(`"digest":`)) {
		return nil
	}
	var found []string
	var walk func(v any, path []any)
	walk = func(v any, path []any) {
		switch v := v.(type) {
		case []any:
			for i, element := range v {
				walk(element, append(path, i))
			}
		case map[string]any:
			if len(path) > 0 && isDisclosed(v) {
				found = append(found, document.Pointer(path...))
				return
			}
			for _, name := range slices.Sorted(maps.Keys(v)) {
				walk(v[name], append(path, name))
			}
		}
	}
	walk(doc.Value(), nil)
	return found
}

func isDisclosed(object map[string]any) bool {
	filled := false
	for name := range object {
		switch {
		case name == "salt" || name == "value":
			filled = true
		case name != "digest" && !strings.HasPrefix(name, "x-"):
			return false
		}
	}
	digest, _ := object["digest"].(string)
	return filled && strings.HasPrefix(digest, "sha256:")
}
