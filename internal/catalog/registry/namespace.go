package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/denial"
)

// codeHosts lend their names to accounts. Neither the host's domain nor a page
// that it serves shows who holds an account.
var codeHosts = []string{"io.github", "io.gitlab", "page.codeberg"}

// hostName leaves out an IP address, whose last label is a number.
var hostName = regexp.MustCompile(`^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9]{0,62}$`)

// reversed turns a namespace into its domain, and a domain into its namespace.
func reversed(name string) string {
	labels := strings.Split(name, ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".")
}

func isWithin(namespace, parent string) bool { return strings.HasPrefix(namespace+".", parent+".") }

// NamespaceOf returns the namespace that an organization's id implies, or "".
func NamespaceOf(id string) string {
	if domain, ok := strings.CutPrefix(id, "did:web:"); ok {
		return reversed(domain)
	}
	return ""
}

func checkNamespace(namespace string) error {
	if !listing.IsNamespace(namespace) {
		return denial.Errorf(denial.Invalid, "%.80q is no namespace, which is a reversed domain in lower case: example.kitchen for kitchen.example", namespace)
	}
	return nil
}

func checkProvable(namespace string, method Method) error {
	switch err := checkNamespace(namespace); {
	case err != nil:
		return err
	case !slices.Contains(method.Values(), method):
		return denial.Errorf(denial.Invalid, "this registry takes the methods %v, and not %.40q", method.Values(), method)
	case method == BySignature:
	case slices.ContainsFunc(codeHosts, func(host string) bool { return isWithin(namespace, host) }):
		return denial.Errorf(denial.Unacceptable, "%s is a code host's, which no domain proves; ask the operator to bind your key to it, or use a domain of your own", namespace)
	case !hostName.MatchString(reversed(namespace)):
		return denial.Errorf(denial.Unacceptable, "%s is not the name of a host; a namespace is a domain written backwards", reversed(namespace))
	}
	return nil
}
