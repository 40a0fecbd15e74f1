package layout

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// A Reference names a document, and perhaps the catalog that it is from.
type Reference struct {
	// Authority is the catalog's host name in lower case, or empty for the current catalog.
	Authority string
	// Base is the catalog's address, if the reference spells it out. It is data, not to be called.
	Base string
	ID   string
}

var referenceForms = regexp.MustCompile(`^(?:(https?://[^#\s]+)#([A-Za-z0-9._:-]+)|cw:([a-z0-9.-]+):([A-Za-z0-9._:-]+)|([A-Za-z0-9._-]+))$`)

// ParseReference reads cw:AUTHORITY:ID, URL#ID or a bare id.
func ParseReference(text string) (Reference, error) {
	parts := referenceForms.FindStringSubmatch(text)
	if parts == nil {
		return Reference{}, fmt.Errorf("%.80q is not a reference; write an id, cw:CATALOG:ID or URL#ID", text)
	}
	ref := Reference{Authority: parts[3], Base: strings.TrimRight(parts[1], "/"), ID: parts[2] + parts[4] + parts[5]}
	if parts[1] != "" {
		address, err := url.Parse(parts[1])
		if err != nil || address.Hostname() == "" {
			return Reference{}, fmt.Errorf("the reference %.80q has no catalog's address before its #", text)
		}
		ref.Authority = strings.ToLower(address.Hostname())
	}
	return ref, nil
}

// In resolves a bare id against the catalog in which it was found.
func (r Reference) In(authority string) Reference {
	if r.Authority == "" {
		r.Authority = authority
	}
	return r
}

// Matches reports whether two references may name one document. A bare id may be from any catalog.
func (r Reference) Matches(other Reference) bool {
	return r.ID == other.ID && (r.Authority == other.Authority || r.Authority == "" || other.Authority == "")
}

func (r Reference) String() string {
	switch {
	case r.Base != "":
		return r.Base + "#" + r.ID
	case r.Authority != "":
		return "cw:" + r.Authority + ":" + r.ID
	}
	return r.ID
}
