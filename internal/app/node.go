package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/mirror"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// NodeConfig says what node to open. Only Role and Data have to be set.
type NodeConfig struct {
	// Role is catalog, mirror, registry, exchange or provider.
	Role string
	// Data is the data folder. It has the trust list and, unless they are named, the database and the key.
	Data string
	// Database is a postgres:// URL that replicas share. They need the same KeyFile and Token.
	Database, KeyFile string
	// NewKey lets KeyFile take the place of the key that the node has signed with.
	NewKey bool
	// Token is the operator's. With none, nobody is the operator.
	Token string
	Now   func() time.Time
	Log   *slog.Logger
}

// A Node is a server of the network that is no kitchen. Its database is all its state.
// The service of its role is set, and the others are nil.
type Node struct {
	NodeConfig
	Store   *store.Node
	Signer  *trust.Signer
	Mirror  *mirror.Mirror
	Catalog *catalog.Service

	Exchange *exchange.Exchange
	Registry *registry.Registry
	Shop     *shop.Shop
	// Party serves Missions. A grocer's has a Shop too.
	Party *provider.Party

	// jobs are its work between requests, by name.
	jobs map[string]func(context.Context)
}

// OpenNode opens one with no service yet.
func OpenNode(ctx context.Context, c NodeConfig) (_ *Node, err error) {
	if c.Now == nil {
		c.Now = time.Now
	}
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	if c.Database != "" && c.KeyFile == "" {
		return nil, errors.New("replicas have to sign with one key; give each the same with --key: the node.key of a folder that was migrated, or else one from cookwala key new")
	}
	if c.Database == "" {
		if err := os.MkdirAll(c.Data, 0o700); err != nil {
			return nil, fmt.Errorf("cannot make the data folder: %w", err)
		}
	}
	n := &Node{NodeConfig: c, jobs: map[string]func(context.Context){}}
	if n.Store, err = store.OpenNode(ctx, cmp.Or(c.Database, filepath.Join(c.Data, datadir.Node))); err != nil {
		return nil, err
	}
	// The database's lock keeps two commands from making a key each.
	if err := n.Store.Write(ctx, n.openKey); err != nil {
		return nil, errors.Join(err, n.Store.Close())
	}
	return n, nil
}

func (n *Node) openKey(ctx context.Context) (err error) {
	path := cmp.Or(n.KeyFile, filepath.Join(n.Data, datadir.NodeKey))
	_, err = os.Stat(path)
	isNew := n.KeyFile == "" && errors.Is(err, fs.ErrNotExist)
	if isNew {
		n.Signer, err = trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	} else {
		n.Signer, err = trust.ReadSigner(path)
	}
	if err != nil {
		return err
	}
	kid := n.Signer.Record().Kid
	switch first, err := n.Store.Signer(ctx, kid); {
	case err != nil:
		return err
	case first != kid && !n.NewKey:
		return fmt.Errorf("this %s has signed with the key %s, which its readers trust; give that one with --key, or change keys with --new-key", n.Role, first)
	case isNew:
		if err := n.Signer.WriteFile(path); err != nil {
			return err
		}
	}
	return n.Store.ReplaceSigner(ctx, kid)
}

// Keys returns the trust list as it is now.
func (n *Node) Keys() (trust.Keyring, error) { return keylist.Load(n.Data) }

// Run does the node's work between requests until ctx ends, each job on one replica.
func (n *Node) Run(ctx context.Context) {
	var workers sync.WaitGroup
	for name, job := range n.jobs {
		workers.Go(func() { n.Store.Lead(ctx, name, job) })
	}
	workers.Wait()
}

// Close closes the database. Run must have returned.
func (n *Node) Close() error { return n.Store.Close() }
