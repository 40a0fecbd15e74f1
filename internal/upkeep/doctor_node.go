package upkeep

import (
	"context"
	"path/filepath"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/trust"
)

// node checks the database and the key of a catalog, a registry, an exchange or a provider.
func (x *exam) node(ctx context.Context) {
	const check = "node"
	view := x.soundDatabase(ctx, check, datadir.Node, "nothing that it has published")
	if view == nil {
		return
	}
	defer view.Close()
	kid, err := view.Signer(ctx)
	if err != nil {
		x.find(check, Failure, restoreRemedy, "the records cannot be read: %v", err)
	}
	if kid == "" {
		return
	}
	const remedy = "give the server that key with --key, or put " + datadir.NodeKey + " back from a backup"
	path := filepath.Join(x.dir, datadir.NodeKey)
	switch signer, err := trust.ReadSigner(path); {
	case !exists(path):
		x.find(check, Warning, remedy, "it signs as %s, and that key is neither in the folder nor in its backups", kid)
	case err != nil:
		x.find(check, Failure, remedy, "%v", err)
	case signer.Record().Kid != kid:
		x.find(check, Warning, remedy, "it signs as %s, and %s is another key", kid, datadir.NodeKey)
	default:
		x.pass(check, "it signs as %s", kid)
	}
}
