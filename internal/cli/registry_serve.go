package cli

import (
	"fmt"
	"net/netip"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/catalog/registry/proof"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/plaintext/pemfile"
)

type proofFlags struct {
	resolver, ca string
	allowed      []string
	port         uint16
}

func newRegistryServeCommand(e *env) *cobra.Command {
	var (
		f        nodeFlags
		proofs   proofFlags
		programs []string
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a registry and its directory, with pages to browse them",
		Long: `Run a registry and its directory, with pages to browse them.

It fetches nothing but the proofs of namespaces, and those only from public
addresses. Give --url if others reach it by a name: a challenge is tied to it.`,
		Example: "  cookwala registry serve --url https://registry.example --program did:web:foodbank.example",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			finder, err := proofs.finder()
			if err != nil {
				return err
			}
			for _, id := range programs {
				if !listing.IsNamespace(registry.NamespaceOf(id)) {
					return usageErrorf("--program takes an id such as did:web:foodbank.example, and not %.80q", id)
				}
			}
			return e.serveNode(cmd.Context(), &f, func(n *app.Node, config *api.Config) error {
				n.ServeRegistry(config.Address, finder, programs)
				config.Pages = console.New(console.Config{Node: n, Address: config.Address})
				return nil
			})
		},
	}
	f.register(cmd, "registry", 7882)
	flags := cmd.Flags()
	flags.StringArrayVar(&programs, "program", nil, "let the holder of this did:web `id` vouch for organizations that have no domain; repeatable")
	flags.StringVar(&proofs.resolver, "resolver", "", "look for proofs through the DNS server at this `IP[:PORT]` (default: the system's)")
	flags.StringVar(&proofs.ca, "proof-ca", "", "trust the CAs in this PEM `file` for well-known files, in place of the system's")
	flags.Uint16Var(&proofs.port, "proof-port", 443, "the `port` to fetch well-known files from")
	flags.StringArrayVar(&proofs.allowed, "allow-private", nil, "fetch well-known files from this `network` too, such as 10.0.0.0/8; repeatable")
	return cmd
}

func (f *proofFlags) finder() (*proof.Finder, error) {
	finder := &proof.Finder{Port: f.port}
	if ip, err := netip.ParseAddr(f.resolver); err == nil {
		finder.Resolver = netip.AddrPortFrom(ip, 53)
	} else if finder.Resolver, err = netip.ParseAddrPort(f.resolver); err != nil && f.resolver != "" {
		return nil, usageErrorf("--resolver takes an IP address, with a port if that is not 53")
	}
	for _, text := range f.allowed {
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, usageErrorf("--allow-private takes a network such as 10.0.0.0/8, and not %.80q", text)
		}
		finder.Allowed = append(finder.Allowed, network)
	}
	if f.ca != "" {
		roots, err := pemfile.Pool(f.ca)
		if err != nil {
			return nil, fmt.Errorf("--proof-ca: %w", err)
		}
		finder.Roots = roots
	}
	return finder, nil
}
