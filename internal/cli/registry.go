package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/remote"
)

func newRegistryCommand(e *env) *cobra.Command {
	return group("registry", "Publish, find and install through a registry, or run one",
		newRegistryBindCommand(e), newRegistryInstallCommand(e), newRegistryListOrgCommand(e), newRegistryProveCommand(e),
		newRegistryPublishCommand(e), newRegistryReportCommand(e), newRegistryRevokeCommand(e), newRegistrySearchCommand(e),
		newRegistryServeCommand(e), newRegistryShowCommand(e), newRegistryStatusCommand(e),
	)
}

// registryFlags are those of a command that calls a registry.
type registryFlags struct {
	address, token string
	asJSON         bool
}

func (f *registryFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.address, "registry", "", "the registry's `URL` (default: COOKWALA_REGISTRY)")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
}

func (f *registryFlags) registerWithToken(cmd *cobra.Command) {
	f.register(cmd)
	cmd.Flags().StringVar(&f.token, "token", "", "the `token` from registry prove, or the operator's; COOKWALA_REGISTRY_TOKEN keeps it out of the process list")
}

func (f *registryFlags) client() (*remote.Client, error) {
	address := cmp.Or(f.address, os.Getenv("COOKWALA_REGISTRY"))
	if address == "" {
		return nil, usageErrorf("name a registry with --registry or COOKWALA_REGISTRY; there is no central one")
	}
	p, err := peer.New(address, nil)
	if err != nil {
		return nil, usageErrorf("--registry: %v", err)
	}
	return &remote.Client{Peer: p, Token: cmp.Or(f.token, os.Getenv("COOKWALA_REGISTRY_TOKEN"))}, nil
}

// calling makes a command's RunE of what it does with its registry.
func (f *registryFlags) calling(e *env, do func(*cobra.Command, *remote.Client, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := f.client()
		if err != nil {
			return err
		}
		err = do(cmd, c, args)
		result, ok := errors.AsType[*registry.ValidationResult](err)
		if !ok {
			return err
		}
		if f.asJSON {
			return cmp.Or(e.printJSON(result), errRefused)
		}
		for _, issue := range result.Issues {
			fmt.Fprintln(e.stdout, document.Printable(fmt.Sprintf("%s: %s: %s", issue.Code, cmp.Or(issue.Path, "the entry"), issue.Message)))
		}
		return errRefused
	}
}

// tell prints v with --json, and otherwise the text.
func (f *registryFlags) tell(e *env, v any, format string, args ...any) error {
	if f.asJSON {
		return e.printJSON(v)
	}
	_, err := fmt.Fprintln(e.stdout, printableLines(fmt.Sprintf(format, args...)))
	return err
}
