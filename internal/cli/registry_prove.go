package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/catalog/registry/remote"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/trust"
)

type proveFlags struct {
	registryFlags
	method, key, data string
	now               nowFlag
}

func newRegistryProveCommand(e *env) *cobra.Command {
	var f proveFlags
	cmd := &cobra.Command{
		Use:   "prove NAMESPACE",
		Short: "Prove a namespace, and get a token to publish under it",
		Long: `Prove a namespace, and get a token to publish under it for 30 days.

A namespace is your domain written backwards. The first run says what to publish
there, and keeps the challenge's secret in the data folder. Publish it, and run
the same command again: it prints the token.

With --key, that key is bound to the namespace for a year. It can then sign your
conformance reports, and earn a token in one run with --method signature.`,
		Example: `  cookwala registry prove example.kitchen --key kitchen.key
  export COOKWALA_REGISTRY_TOKEN=$(cookwala registry prove example.kitchen --method signature --key kitchen.key)`,
		Args: oneNamespace(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			return e.prove(cmd.Context(), c, registry.Claim{Namespace: args[0], Method: registry.Method(f.method)}, &f)
		}),
	}
	f.register(cmd)
	dataFlag(cmd, &f.data)
	cmd.Flags().StringVar(&f.method, "method", string(registry.ByDNS), "the `method`: dns_txt, http_well_known or signature")
	cmd.Flags().StringVar(&f.key, "key", "", "a private key `file`, to bind or to sign with")
	cmd.Flags().Var(&f.now, "now", "sign as of this time")
	return cmd
}

// oneNamespace wants n arguments, of which the first is a namespace.
func oneNamespace(n int) cobra.PositionalArgs {
	return cobra.MatchAll(cobra.ExactArgs(n), func(_ *cobra.Command, args []string) error {
		if !listing.IsNamespace(args[0]) {
			return usageErrorf("%.80q is no namespace, which is a reversed domain in lower case: example.kitchen for kitchen.example", args[0])
		}
		return nil
	})
}

func (e *env) prove(ctx context.Context, c *remote.Client, claim registry.Claim, f *proveFlags) (err error) {
	var signer *trust.Signer
	switch {
	case !slices.Contains(claim.Method.Values(), claim.Method):
		return usageErrorf("--method is one of %v", claim.Method.Values())
	case f.key != "":
		if signer, err = trust.ReadSigner(f.key); err != nil {
			return err
		}
	case claim.Method == registry.BySignature:
		return usageErrorf("--method signature needs the bound key, with --key")
	}
	pending := filepath.Join(f.data, fmt.Sprintf("challenge-%.16s.json", registry.Digest(fmt.Append(nil, c, claim))))
	challenge := new(registry.Challenge)
	if saved, err := os.ReadFile(pending); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if json.Unmarshal(saved, challenge) != nil {
		if challenge, err = c.Challenge(ctx, claim); err != nil {
			return err
		}
		if claim.Method != registry.BySignature {
			return e.setChallenge(challenge, pending, f)
		}
	}

	answer := registry.Answer{Secret: challenge.Secret}
	if signer != nil {
		if answer, err = challenge.Sign(signer, f.now.Time()); err != nil {
			return err
		}
	}
	var token registry.Token
	err = c.Call(ctx, http.MethodPost, "/v1/registry/tokens", answer, &token)
	if refusal, ok := errors.AsType[*peer.Refusal](err); err == nil || ok && (refusal.Status == http.StatusGone || refusal.Status == http.StatusForbidden) {
		_ = os.Remove(pending) // so that the next run asks anew; a signature has left none
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(e.stderr, "%s is proved. This token is shown once; give it as COOKWALA_REGISTRY_TOKEN.\n", claim.Namespace)
	return f.tell(e, token, "%s", token.Token)
}

func (e *env) setChallenge(c *registry.Challenge, path string, f *proveFlags) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.data, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder: %w", err)
	}
	if err := datadir.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	what := fmt.Sprintf("Add this TXT record to %s:\n\n  %s%s", c.Domain(), registry.TXTPrefix, c.Token)
	if c.Method == registry.ByWellKnown {
		what = fmt.Sprintf("Serve this line at https://%s%s:\n\n  %s", c.Domain(), registry.WellKnownPath, c.Token)
	}
	c.Secret = ""
	return f.tell(e, c, "%s\n\nThen run this command again, before %s.", what, c.ExpiresAt)
}

func newRegistryRevokeCommand(e *env) *cobra.Command {
	var (
		f   registryFlags
		all bool
	)
	cmd := &cobra.Command{
		Use:   "revoke NAMESPACE",
		Short: "End a token, or every token and key of a namespace",
		Long: `End the token that is given or, with --all, every token and bound key of the namespace.

If a token is lost, or a domain has come to you from someone else, prove the
namespace and revoke all. The operator may do so too. What was published stays.`,
		Args: oneNamespace(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			v := registry.Revocation{Namespace: args[0], All: all}
			if err := c.Call(cmd.Context(), http.MethodPost, "/v1/registry/revocations", v, nil); err != nil {
				return err
			}
			return f.tell(e, v, "Revoked.")
		}),
	}
	f.registerWithToken(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "end every token and key of the namespace")
	return cmd
}

func newRegistryBindCommand(e *env) *cobra.Command {
	var f registryFlags
	cmd := &cobra.Command{
		Use:   "bind NAMESPACE KEY",
		Short: "As the operator, bind a public key to a namespace",
		Long: `As the operator, bind a public key to a namespace for a year, on your own word.

This is how a code host's account, such as io.github.NAME, gets its namespace:
check for yourself that the account has published the key. KEY is a file or a did:key.`,
		Args: oneNamespace(2),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			keys, err := e.openKeys(cmd.Context(), args[1:])
			if err != nil {
				return err
			}
			for _, key := range keys {
				if err := c.Call(cmd.Context(), http.MethodPost, "/v1/registry/namespaces/"+args[0]+"/keys", key, nil); err != nil {
					return err
				}
			}
			return f.tell(e, keys, "Keys bound to %s: %d", args[0], len(keys))
		}),
	}
	f.registerWithToken(cmd)
	return cmd
}
