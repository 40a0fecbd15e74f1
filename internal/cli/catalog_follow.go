package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/trust"
)

// followCommands are the subcommands of catalog that read another's.
func followCommands(e *env) []*cobra.Command {
	return []*cobra.Command{
		newCatalogFollowCommand(e), newCatalogUnfollowCommand(e), newCatalogListCommand(e), newCatalogSyncCommand(e),
		newCatalogFindCommand(e), newCatalogGetCommand(e), newCatalogConsentCommand(e),
		newCatalogBundleCommand(e), newCatalogLoadCommand(e), newCatalogMirrorCommand(e),
	}
}

// followFlags are those of every command on a kitchen's catalogs.
type followFlags struct {
	dir    string
	now    nowFlag
	asJSON bool
}

func (f *followFlags) register(cmd *cobra.Command) {
	dataFlag(cmd, &f.dir)
	cmd.Flags().Var(&f.now, "now", nowUsage)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
}

// with is for a command that has no use for a folder in which nothing was ever followed.
func (f *followFlags) with(ctx context.Context, do func(*follow.Service) error) error {
	if !inFolder(f.dir, datadir.Database) {
		return fmt.Errorf("%s follows no catalog; follow one with cookwala catalog follow, or name another folder with --data", f.dir)
	}
	return app.WithCatalogs(ctx, f.dir, f.now.Time, do)
}

func checkInterval(every time.Duration) error {
	if every < 10*time.Millisecond || every > 24*time.Hour {
		return usageErrorf("--sync-every takes from 10ms to 24h")
	}
	return nil
}

const issuerKeyUsage = "the issuer's public keys: a `file`, did:key:… or did:web:…; repeatable"

// issuerKeys gives none only if none is named.
func (e *env) issuerKeys(ctx context.Context, args []string) (trust.Keyring, error) {
	keys, err := e.openKeys(ctx, args)
	if err == nil && len(args) > 0 && len(keys) == 0 {
		err = fmt.Errorf("there are no keys in %s", args[0])
	}
	return keys, err
}

func newCatalogFollowCommand(e *env) *cobra.Command {
	var (
		f        followFlags
		wish     follow.Wish
		keys     []string
		accepted string
		priority int
		noSync   bool
	)
	cmd := &cobra.Command{
		Use:   "follow URL",
		Short: "Keep a catalog's recipes and recalls in this kitchen",
		Long: `Keep a catalog's recipes and recalls in this kitchen. A hub on the data folder
syncs it at start and every hour.

Give the catalog's key with --keys. Without one, the command shows the fingerprint
of the keys that the catalog offers, for you to check with its operator and give
to --accept-keys. The keys join the trust list, for documents and recalls.

Run it again to add a key, or to change the mirrors, the name or the priority.`,
		Example: `  cookwala catalog follow https://catalog.example --keys catalog.pub.json
  cookwala catalog follow https://catalog.example --mirror https://mirror.example
  cookwala catalog follow https://unsigned.example --unverified`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			origin, err := peer.New(args[0], nil)
			if err != nil {
				return usageError{err}
			}
			if wish.URL = args[0]; cmd.Flags().Changed("priority") {
				wish.Priority = &priority
			}
			if wish.Mirrors != nil {
				wish.Mirrors = slices.DeleteFunc(wish.Mirrors, func(m string) bool { return m == "none" })
			}
			if wish.Keys, err = e.issuerKeys(ctx, keys); accepted != "" {
				wish.Keys, err = e.acceptKeys(ctx, origin, accepted)
			}
			if err != nil {
				return err
			}
			return app.WithCatalogs(ctx, f.dir, f.now.Time, func(s *follow.Service) error {
				name, err := s.Follow(ctx, wish)
				if errors.Is(err, follow.ErrNeedsKey) {
					_, err = e.acceptKeys(ctx, origin, "")
				}
				if err != nil {
					return err
				}
				if !noSync {
					err = s.Sync(ctx, name)
				}
				if err != nil {
					err = fmt.Errorf("%s is followed, but could not be synced: %w", name, err)
				}
				return errors.Join(err, e.printCatalogs(ctx, s, f.asJSON, name))
			})
		},
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&keys, "keys", nil, issuerKeyUsage)
	flags.StringVar(&accepted, "accept-keys", "", "trust the keys that the catalog offers, if they have this `fingerprint`")
	flags.BoolVar(&wish.Unverified, "unverified", false, "read a catalog that nobody has signed, and mark its recipes as such")
	flags.StringArrayVar(&wish.Mirrors, "mirror", nil, "a `URL` to try when the catalog fails; repeatable, and none drops them all")
	flags.IntVar(&priority, "priority", 0, "of two catalogs with the same id, the one with the higher `number` has it")
	flags.StringVar(&wish.Name, "name", "", "its `name` in references such as cw:NAME:soup (default: its host)")
	flags.BoolVar(&noSync, "no-sync", false, "fetch nothing now")
	cmd.MarkFlagsMutuallyExclusive("keys", "accept-keys", "unverified")
	return cmd
}

// acceptKeys returns the keys that a catalog offers if they have a fingerprint, and else shows them.
func (e *env) acceptKeys(ctx context.Context, origin follow.Source, accepted string) (trust.Keyring, error) {
	keys, err := follow.OfferedKeys(ctx, origin)
	switch {
	case err != nil:
		return nil, err
	case len(keys) == 0:
		return nil, fmt.Errorf("%s offers no key, so nothing in it can be verified; give its key with --keys, or read it as it is with --unverified", origin)
	case accepted == fingerprintOf(keys):
		return keys, nil
	case accepted != "":
		return nil, fmt.Errorf("the keys that %s offers do not have that fingerprint, so none has been trusted; check it with the catalog's operator", origin)
	}
	t := table{"OWNER\tKID"}
	for _, key := range keys {
		t.printableRow(key.Owner(), key.Kid)
	}
	fmt.Fprintf(e.stderr, "%s offers these keys:\n\n%s\nFingerprint: %s\n\n", origin, t, fingerprintOf(keys))
	return nil, errors.New("nothing has been trusted; check the keys with the catalog's operator, and run this again with --accept-keys FINGERPRINT")
}

func fingerprintOf(keys trust.Keyring) string {
	var lines []string
	for _, key := range keys {
		lines = append(lines, fmt.Sprintf("%q %q %q", key.Kid, key.Owner(), key.PublicKey))
	}
	slices.Sort(lines)
	sum := sha256.Sum256(fmt.Append(nil, lines))
	return fmt.Sprintf("%x", sum[:16])
}

func newCatalogUnfollowCommand(e *env) *cobra.Command {
	var f followFlags
	cmd := &cobra.Command{
		Use:   "unfollow NAME|URL",
		Short: "Drop a catalog's recipes, and stop syncing it",
		Long: `Drop a catalog's recipes and any reports that wait for it, and stop syncing it.

Its recalls stay in force, and its keys stay in the trust list until you run
cookwala key untrust. If it is followed again, it cannot be older or unsigned.`,
		Example: "  cookwala catalog unfollow catalog.example",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.with(cmd.Context(), func(s *follow.Service) error {
				c, err := s.Find(cmd.Context(), args[0])
				if err == nil {
					err = s.Store.UnfollowCatalog(cmd.Context(), c.URL)
				}
				if err != nil {
					return err
				} else if f.asJSON {
					return e.printJSON(map[string]string{"unfollowed": c.URL})
				}
				_, err = fmt.Fprintf(e.stdout, "%s is no longer followed. Its recalls stay in force.\n", c.Name)
				return err
			})
		},
	}
	f.register(cmd)
	return cmd
}

func newCatalogConsentCommand(e *env) *cobra.Command {
	var (
		f        followFlags
		withdraw bool
	)
	cmd := &cobra.Command{
		Use:   "consent NAME|URL",
		Short: "Let the hub send a catalog its anonymous incident reports",
		Long: `Let the hub send a catalog the anonymous incident reports that are left with it
from now on. They wait on disk until the catalog takes them. The household's own
memory of mishaps is never sent. The catalog sees the address that they come from.`,
		Example: `  cookwala catalog consent catalog.example
  cookwala catalog consent catalog.example --withdraw`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.with(cmd.Context(), func(s *follow.Service) error {
				c, err := s.Find(cmd.Context(), args[0])
				if err == nil {
					err = s.Store.ConsentToReports(cmd.Context(), c.URL, !withdraw)
				}
				if err != nil {
					return err
				}
				return e.printCatalogs(cmd.Context(), s, f.asJSON, c.Name)
			})
		},
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&withdraw, "withdraw", false, "send no more, and empty the queue")
	return cmd
}
