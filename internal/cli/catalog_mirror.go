package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog/mirror"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/trust"
)

type mirrorFlags struct {
	nodeFlags
	keys  []string
	every time.Duration
	out   string
	once  bool
}

func newCatalogMirrorCommand(e *env) *cobra.Command {
	var f mirrorFlags
	cmd := &cobra.Command{
		Use:   "mirror URL",
		Short: "Relay another's catalog, unchanged",
		Long: `Relay another's catalog byte for byte: its manifest, index, recipes, recalls,
earlier revisions and certifications. It packs the dump from those recipes.

A version is shown only once all of it has been verified with the issuer's key,
and is served for as long as the origin is down or fails a check. Kitchens verify
it again, so they need not trust the mirror.

With --output and --once it writes a folder for a static host, and ends. The data
folder remembers the last version, so that an older one is refused.`,
		Example: `  cookwala catalog mirror https://catalog.example --keys catalog.pub.json
  cookwala catalog mirror https://catalog.example --keys catalog.pub.json --output site --once`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			origin, err := peer.New(args[0], nil)
			if err = cmp.Or(err, checkInterval(f.every), f.check()); err != nil {
				return usageError{err}
			}
			keys, err := e.issuerKeys(ctx, f.keys)
			if e.warnOfTestKeys(keys); err != nil {
				return err
			} else if f.once {
				return e.mirrorOnce(ctx, &f, origin, keys)
			} else if os.Getenv("COOKWALA_DATABASE") != "" {
				return usageErrorf("a mirror keeps its copy in its data folder; unset COOKWALA_DATABASE")
			}
			return e.serveNode(ctx, &f.nodeFlags, func(n *app.Node, _ *api.Config) error { return n.Relay(ctx, origin, keys, f.every) })
		},
	}
	// It signs nothing and shares no database, so it has only some of a node's flags.
	f.Role = "mirror"
	f.doorFlags.register(cmd, 7881)
	dataFlag(cmd, &f.Data)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.keys, "keys", nil, issuerKeyUsage)
	flags.DurationVar(&f.every, "sync-every", 5*time.Minute, "ask the origin for changes at this `interval`")
	flags.StringVar(&f.Token, "token", "", "the operator's `secret`, for /metrics; COOKWALA_NODE_TOKEN keeps it out of the process list")
	flags.StringVarP(&f.out, "output", "o", "", "write the mirror to this `folder`, which is replaced whole")
	flags.BoolVar(&f.once, "once", false, "sync once, and do not serve")
	cmd.MarkFlagsRequiredTogether("output", "once")
	requireFlags(cmd, "keys")
	return cmd
}

func (e *env) mirrorOnce(ctx context.Context, f *mirrorFlags, origin *peer.Peer, keys trust.Keyring) (err error) {
	release, err := datadir.Hold(f.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	m, err := app.OpenMirror(ctx, f.Data, origin, keys)
	if err != nil {
		return err
	}
	if err := m.Sync(ctx); errors.Is(err, mirror.ErrIncomplete) && ctx.Err() == nil {
		e.warnf("%s", document.Printable(err.Error())) // its recalls must not wait for the rest
	} else if err != nil {
		return err
	}
	if err := m.Export(ctx, f.out, f.address); err != nil {
		return err
	}
	_, err = fmt.Fprintf(e.stdout, "Wrote version %s to %s.\n", document.Printable(m.Edition().Version), f.out)
	return err
}
