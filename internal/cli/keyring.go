package cli

import (
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// openKeyring reads the values of --keys: files of keys and DIDs.
func (e *env) openKeyring(args []string) (trust.Keyring, error) {
	var all trust.Keyring
	for _, arg := range args {
		keys, err := e.openKeys(arg)
		if err != nil {
			return nil, err
		}
		for _, r := range keys {
			if r.IsTestKey() {
				fmt.Fprintf(e.stderr, "warning: %s is a published test key; anyone can sign with it\n", document.Printable(r.Kid))
			}
		}
		all = append(all, keys...)
	}
	return all, nil
}

func (e *env) openKeys(arg string) (trust.Keyring, error) {
	if strings.HasPrefix(arg, "did:key:") {
		record, err := trust.ParseDIDKey(arg)
		return trust.Keyring{record}, err
	}
	doc, err := e.open(arg)
	if err != nil {
		return nil, err
	}
	return trust.DecodeKeyring(doc)
}
