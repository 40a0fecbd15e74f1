package registry

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/personal"
)

// roleAddress is a mailbox that belongs to a job. Any other may be a person's.
var roleAddress = regexp.MustCompile(`(?i)^(mailto:)?(admin|contact|conformance|cookwala|donations|enquiries|hello|help|info|office|operations|partners|press|recalls|registry|safety|sales|security|support|team)@[a-z0-9-]+(\.[a-z0-9-]+)+$`)

// IsWeb reports whether an address is one that a browser may be sent to.
func IsWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil
}

// findPersons knows the forms of personal data. A bare name it cannot know.
func findPersons(e *listing.DirectoryEntry, found *issues) {
	check := func(member, what string) {
		if what != "" {
			found.add(BadSemantics, document.Pointer(member), "this seems to hold %s; the directory lists organizations, never persons", what)
		}
	}
	check("name", personal.FindPerson(e.Name))
	check("description", personal.FindPerson(e.Description))
	check("url", personal.FindInCode(e.URL))
	if IsWeb(e.Contact) {
		check("contact", personal.FindPerson(e.Contact))
	} else if e.Contact != "" && !roleAddress.MatchString(e.Contact) {
		found.add(BadSemantics, "/contact", "give a page, or a role's address such as info@, office@ or support@; never a person's name, address or number")
	}
	for _, name := range slices.Sorted(maps.Keys(e.Extensions)) {
		var value any
		_ = json.Unmarshal(e.Extensions[name], &value) // it has been parsed once
		_, what := personal.FindIn(value)
		check(name, cmp.Or(what, personal.FindPerson(name)))
	}
}
