package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/keylist/didweb"
	"github.com/cookwala/cookwala/trust"
)

// keySource is the flags that say whom a verifying command believes.
type keySource struct {
	keys []string
	dir  string
}

func (s *keySource) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&s.keys, "keys", nil, "believe these keys: a `file`, did:key:… or did:web:…; repeatable (default: the trust list)")
	dataFlag(cmd, &s.dir)
}

// believedKeys returns the keys given, or else those trusted for purpose.
func (e *env) believedKeys(s *keySource, purpose trust.Purpose) (trust.Keyring, error) {
	if len(s.keys) > 0 {
		return e.openKeyring(s.keys)
	}
	keys, err := keylist.Load(s.dir)
	if err != nil {
		return nil, err
	}
	if keys = keys.For(purpose); len(keys) == 0 {
		e.warnf("%s has no key for %s; add one with 'cookwala key trust', or give --keys", keylist.Path(s.dir), purpose)
	}
	e.warnOfTestKeys(keys)
	return keys, nil
}

// openKeyring reads the values of --keys: files of keys and DIDs.
func (e *env) openKeyring(args []string) (trust.Keyring, error) {
	keys, err := e.openKeys(context.Background(), args)
	e.warnOfTestKeys(keys)
	return keys, err
}

func (e *env) openKeys(ctx context.Context, args []string) (trust.Keyring, error) {
	var all trust.Keyring
	for _, arg := range args {
		keys, err := e.keysNamed(ctx, arg)
		if err != nil {
			return nil, err
		}
		all = append(all, keys...)
	}
	return all, nil
}

func (e *env) keysNamed(ctx context.Context, arg string) (trust.Keyring, error) {
	switch {
	case strings.HasPrefix(arg, "did:key:"):
		record, err := trust.ParseDIDKey(arg)
		return trust.Keyring{record}, err
	case strings.HasPrefix(arg, didweb.Prefix):
		return didweb.Fetch(ctx, nil, arg)
	}
	doc, err := e.open(arg)
	if err != nil {
		return nil, err
	}
	return trust.DecodeKeyring(doc)
}

func (e *env) warnOfTestKeys(keys trust.Keyring) {
	for _, r := range keys {
		if r.IsTestKey() {
			e.warnf("%s is a published test key; anyone can sign with it", r.Kid)
		}
	}
}

func (e *env) warnf(format string, args ...any) {
	fmt.Fprintln(e.stderr, "warning:", document.Printable(fmt.Sprintf(format, args...)))
}
