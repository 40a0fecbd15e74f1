package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/store"
)

// databaseFlag leaves the environment out of the default, which --help would print.
func databaseFlag(cmd *cobra.Command, url *string) {
	cmd.Flags().StringVar(url, "database", "", "keep the data at this postgres:// `URL`, which replicas can share; COOKWALA_DATABASE keeps it out of the process list")
	shareFlag(cmd, "database", url)
}

// databaseURL returns the one that was given, or "" for the data folder's SQLite.
func databaseURL(flag string) (string, error) {
	url := cmp.Or(flag, os.Getenv("COOKWALA_DATABASE"))
	if url != "" && !store.IsPostgres(url) {
		return "", usageErrorf("--database takes a URL such as postgres://USER@HOST/NAME; for SQLite, give a folder with --data")
	}
	return url, nil
}

// openNodeData opens the database of a node that a command has served, whether or not it still is.
func openNodeData(ctx context.Context, dir, database, what, command string) (*store.Node, error) {
	location, err := databaseURL(database)
	if err != nil {
		return nil, err
	}
	if location == "" {
		location = filepath.Join(dir, datadir.Node)
		if _, err := os.Stat(location); err != nil {
			return nil, fmt.Errorf("%s has no %s; give the --data or --database of cookwala %s", dir, what, command)
		}
	}
	return store.OpenNode(ctx, location)
}

// nodeFlags are those of every command that serves a node.
type nodeFlags struct {
	app.NodeConfig
	doorFlags
	now nowFlag
	// announceJSON is for a program that starts a provider, and needs its address and id.
	announceJSON bool
}

func (f *nodeFlags) register(cmd *cobra.Command, role string, port uint16) {
	f.Role = role
	f.doorFlags.register(cmd, port)
	dataFlag(cmd, &f.Data)
	databaseFlag(cmd, &f.Database)
	flags := cmd.Flags()
	flags.StringVar(&f.KeyFile, "key", "", "sign with this private key `file` (default: one made in the data folder)")
	flags.BoolVar(&f.NewKey, "new-key", false, "let that key take the place of the one used so far")
	flags.StringVar(&f.Token, "token", "", "the operator's `secret`; COOKWALA_NODE_TOKEN keeps it out of the process list")
	flags.Var(&f.now, "now", "start the clock at this time, such as 2026-10-04T10:00:00Z")
}

// serveNode opens a node, has equip give it its service and any pages, and serves until ctx ends.
func (e *env) serveNode(ctx context.Context, f *nodeFlags, equip func(n *app.Node, config *api.Config) error) (err error) {
	if f.Database, err = databaseURL(f.Database); err != nil {
		return err
	}
	return e.withDoor(ctx, &f.doorFlags, f.Data, f.Database, func(ctx context.Context, d *door, log *slog.Logger) error {
		f.Log, f.Token = log, cmp.Or(f.Token, os.Getenv("COOKWALA_NODE_TOKEN"))
		if f.Now == nil {
			f.Now = f.now.running()
		}
		return e.serveNodeAt(ctx, d, f, equip)
	})
}

func (e *env) serveNodeAt(ctx context.Context, d *door, f *nodeFlags, equip func(*app.Node, *api.Config) error) (err error) {
	if f.Token != "" && d.tls == nil && f.address == "" && !access.IsLoopback(f.host()) {
		f.Log.Warn("tokens cross the network unencrypted; give --tls-cert and --tls-key, or the --url of a proxy that has them")
	}
	n, err := app.OpenNode(ctx, f.NodeConfig)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, n.Close()) }()
	config := f.apiConfig()
	config.Node, config.Address, config.Log = n, d.urls[0], f.Log
	if err := equip(n, &config); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	var jobs sync.WaitGroup
	defer jobs.Wait()
	defer cancel()
	jobs.Go(func() { n.Run(ctx) })
	f.Log.Info("listening", "url", d.urls[0], "hasOperator", f.Token != "")
	switch id := n.Signer.Record().Owner(); {
	case f.announceJSON:
		fmt.Fprintf(e.stdout, "{\"url\":%s,\"id\":%s}\n", mission.RawOf(d.urls[0]), mission.RawOf(id))
	case n.Party != nil:
		fmt.Fprintf(e.stdout, "The %s is at %s\nIts id is %s\n", f.Role, d.urls[0], id)
	default:
		fmt.Fprintf(e.stdout, "The %s is at %s\n", f.Role, d.urls[0])
	}
	defer f.Log.Info("shutting down")
	return api.New(config).Serve(ctx, d.Listener, d.tls)
}
