package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/upkeep"
)

// folderFlags are those of every command that looks after a data folder.
type folderFlags struct {
	dir    string
	now    nowFlag
	asJSON bool
}

func (f *folderFlags) register(cmd *cobra.Command, shape string) {
	dataFlag(cmd, &f.dir)
	cmd.Flags().Var(&f.now, "now", nowUsage)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print "+shape)
}

func newTokenCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token COMMAND",
		Short: "Make, list and revoke the tokens that a hub accepts",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageErrorf("expected one of create, list and revoke")
		},
	}
	cmd.AddCommand(newTokenCreateCommand(e), newTokenListCommand(e), newTokenRevokeCommand(e))
	return cmd
}

func newTokenCreateCommand(e *env) *cobra.Command {
	var (
		f       folderFlags
		token   access.Token
		expires string
	)
	cmd := &cobra.Command{
		Use:   "create (--role ROLE | --household ROLE)",
		Short: "Make a token and print its secret, once",
		Long: `Make a token and print its secret, once. Only a hash of it is kept.

A running hub accepts it by the time this command ends.

  viewer    reads
  cook      also starts, pauses and resumes runs, and sends recalls
  agent     reads, and starts runs as its --actor under a mandate
  device    reads, and registers the manifest of its --actor
  operator  is a cook who also manages devices, reads incidents and erases payloads

Household data needs a token with a household role. An operator is always the
owner. A cook or a viewer may be an adult_member, guardian, worker, guest or
child; in the kitchen a child can only watch, pause and stop. With --household
alone, the role is operator for the owner and cook for the others.`,
		Example: `  export COOKWALA_HUB_TOKEN=$(cookwala token create --role operator)
  cookwala token create --role agent --actor agent:planner --expires 30d
  cookwala token create --household child --name tablet`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if token.Role == "" && token.Member == "" {
				return usageErrorf("say what the token is for, with --role, --household or both")
			}
			token.Role = cmp.Or(token.Role, token.Member.UsualRole())
			token.CreatedAt = f.now.Time().UTC().Truncate(time.Millisecond)
			if cmd.Flags().Changed("expires") {
				at, ok := expiry(expires, token.CreatedAt)
				if token.ExpiresAt = at.UTC().Truncate(time.Millisecond); !ok || !token.ExpiresAt.After(token.CreatedAt) {
					return usageErrorf("--expires takes a duration such as 12h or 30d, or a time to come such as 2030-01-01T00:00:00Z")
				}
			}
			for _, text := range []string{token.Name, token.Actor} {
				if len(text) > 200 || !utf8.ValidString(text) {
					return usageErrorf("--name and --actor take up to 200 bytes of UTF-8")
				}
			}
			secret, err := access.Mint(&token)
			if err != nil {
				return usageError{err}
			}
			if err := e.addToken(cmd.Context(), f.dir, token); err != nil {
				return err
			}
			if f.asJSON {
				return e.printJSON(struct {
					access.Token
					Secret string `json:"secret"`
				}{token, secret})
			}
			_, err = fmt.Fprintln(e.stdout, secret)
			return err
		},
	}
	f.register(cmd, "{id, role, member, createdAt, secret, ...}")
	cmd.Flags().StringVar((*string)(&token.Role), "role", "", "the `role`: viewer, cook, agent, device or operator")
	cmd.Flags().StringVar((*string)(&token.Member), "household", "", "the household `role`: owner, adult_member, guardian, worker, guest or child")
	cmd.Flags().StringVar(&token.Actor, "actor", "", "the only `id` that an agent or a device may act under")
	cmd.Flags().StringVar(&token.Name, "name", "", "a `label` to know it by in the list")
	cmd.Flags().StringVar(&expires, "expires", "", "`when` it ends: a duration such as 12h or 30d, or a time (default: never)")
	return cmd
}

func (e *env) addToken(ctx context.Context, dir string, token access.Token) error {
	isNew := !inFolder(dir, datadir.Database)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder: %w", err)
	}
	var earlier []access.Token
	err := changeTokens(ctx, dir, func(db access.Store) (err error) {
		if earlier, err = db.Tokens(ctx); err != nil {
			return err
		}
		return db.AddToken(ctx, token)
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(e.stderr, "Made the %s token %s. Its secret is shown only now.\n", token.Role, token.ID)
	if isNew { // which may mean that the path was mistyped
		fmt.Fprintf(e.stderr, "No hub has run on %s yet.\n", document.Printable(dir))
	}
	if len(earlier) == 0 {
		fmt.Fprintln(e.stderr, "This is the folder's first token: from now on its hub asks every caller for one, on this machine too. A stop never needs one.")
	}
	return nil
}

// changeTokens returns once any hub on the folder is bound to see the change.
func changeTokens(ctx context.Context, dir string, change func(access.Store) error) error {
	db, err := store.Open(ctx, filepath.Join(dir, datadir.Database))
	if err != nil {
		return err
	}
	defer db.Close()
	if err := change(db); err != nil {
		return err
	}
	time.Sleep(access.Lag)
	return nil
}

func readTokens(ctx context.Context, dir string) ([]access.Token, error) {
	view, err := upkeep.Inspect(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer view.Close()
	return view.Tokens(ctx)
}

// A listedToken has its state: live, expired or revoked.
type listedToken struct {
	access.Token
	State string `json:"state"`
}

func listToken(t access.Token, now time.Time) listedToken {
	switch {
	case t.Live(now):
		return listedToken{t, "live"}
	case t.RevokedAt.IsZero():
		return listedToken{t, "expired"}
	}
	return listedToken{t, "revoked"}
}

func newTokenListCommand(e *env) *cobra.Command {
	var f folderFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tokens, oldest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tokens, err := readTokens(cmd.Context(), f.dir)
			if err != nil {
				return err
			}
			listed := make([]listedToken, len(tokens))
			for i, t := range tokens {
				listed[i] = listToken(t, f.now.Time())
			}
			if f.asJSON {
				return e.printJSON(map[string][]listedToken{"tokens": listed})
			}
			var rows table
			rows.row("ID\tROLE\tHOUSEHOLD\tSTATE\tCREATED\tEXPIRES\tACTOR\tNAME")
			for _, t := range listed {
				expires := "never"
				if !t.ExpiresAt.IsZero() {
					expires = t.ExpiresAt.Format(time.RFC3339)
				}
				rows.printableRow(t.ID, string(t.Role), cmp.Or(string(t.Member), "-"), t.State, t.CreatedAt.Format(time.RFC3339), expires, cmp.Or(t.Actor, "-"), t.Name)
			}
			_, err = fmt.Fprint(e.stdout, rows)
			return err
		},
	}
	f.register(cmd, "{tokens: [{id, role, member, state, createdAt, ...}]}")
	return cmd
}

func newTokenRevokeCommand(e *env) *cobra.Command {
	var f folderFlags
	cmd := &cobra.Command{
		Use:   "revoke ID",
		Short: "End a token for good",
		Long: `End a token for good. A running hub refuses it by the time this command ends.
A run that it has started goes on. The secret will do in place of the id.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, now := cmd.Context(), f.now.Time()
			id, _, _ := strings.Cut(strings.TrimPrefix(args[0], "cw_"), "_")
			tokens, err := readTokens(ctx, f.dir)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(tokens, func(t access.Token) bool { return t.ID == id }) {
				return fmt.Errorf("%s has no token %.40q; 'cookwala token list' shows their ids", f.dir, id)
			}
			err = changeTokens(ctx, f.dir, func(db access.Store) error {
				_, err := db.RevokeToken(ctx, id, now)
				return err
			})
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(tokens, func(t access.Token) bool { return t.ID != id && t.Live(now) }) {
				fmt.Fprintln(e.stderr, "No live token is left, and the hub still asks for one; 'cookwala token create' makes another.")
			}
			if f.asJSON {
				return e.printJSON(map[string]string{"revoked": id})
			}
			_, err = fmt.Fprintf(e.stdout, "Revoked %s.\n", id)
			return err
		},
	}
	f.register(cmd, "{revoked}, the token's id")
	return cmd
}
