package cli

import (
	"bytes"
	"os"
	"testing"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

// foundNode leaves a node's database and key in the data folder.
func (r *remoteRig) foundNode() {
	r.Helper()
	n, err := app.OpenNode(r.Context(), app.NodeConfig{Role: "catalog", Data: "data"})
	r.check(err)
	r.check(n.Close())
}

func TestMigrateMovesAProgramThatThenCarriesOn(t *testing.T) {
	url := storetest.Postgres(t)
	r, there := newFolderRig(t), " --database "+url
	r.run(1, "migrate"+there, "has no rescue.db and no node.db")
	r.run(0, "rescue demo --data data --now 2026-11-09T12:00:00Z")
	r.run(0, "rescue audit ledger")
	r.foundNode()
	r.run(2, "migrate", "name the database")
	r.run(2, "migrate --database other.db", "takes a URL")
	release, err := datadir.Hold("data")
	r.check(err)
	r.run(1, "migrate"+there, "a server is running")
	r.check(release())

	before := r.filesIn("data")
	r.run(0, "migrate"+there, `^cookwala_rescue.records +\d+`, `^cookwala_node.signer +1`, `copy of data.rescue.key`, `copy of data.node.key`)
	for name, is := range r.filesIn("data") {
		if !bytes.Equal(is, before[name]) {
			t.Errorf("%s has changed", name)
		}
	}
	r.run(1, "migrate"+there, "nothing was moved", "not empty")

	// A command that signs nothing needs no folder.
	for _, command := range []string{"rescue list offers --json", "rescue org list", "rescue audit list", "rescue export offers", "rescue impact --json", "production list"} {
		command += " --now 2026-11-09T12:00:00Z"
		if was, is := r.run(0, command), r.run(0, command+there+" --data absent"); was != is {
			t.Errorf("%s gave\n%s\nand gives\n%s", command, was, is)
		}
	}
	t.Setenv("COOKWALA_DATABASE", url)
	r.run(1, "rescue audit ledger --data absent", "copy rescue.key from")
	r.wantAbsent("absent")
	r.run(1, "rescue serve --port 0 --key data/node.key", "signs with the key", "--new-key")
	r.run(0, "rescue recall --donor org:test.shop --lot L1 --reason glass")
	r.run(0, "rescue audit ledger --data absent --key data/rescue.key", `"seq": ?1`)

	r.run(2, "hub"+there, "a hub takes no --database")
	r.run(2, "hub --rescue", "unset that")
}

func TestUpkeepOfANode(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	r := newFolderRig(t)
	r.foundNode()
	r.run(0, "doctor", `^ok +node +every page and index of node.db`, `^ok +node +it signs as`)
	r.run(0, "backup b.zip", "node's private key")
	r.put("data/node.db", "damaged, and long enough to be taken for the header of a database")
	r.run(1, "doctor", `^failure +node`)
	r.run(0, "restore b.zip --force", "readers refuse a catalog that is older")
	r.run(0, "doctor", `^ok +node +it signs as`)
	r.check(os.Rename("data/node.key", "node.key"))
	r.run(0, "doctor", `^warning +node .*neither in the folder`)
	r.run(0, "backup c.zip", "has no node.key")
	r.check(os.Rename("node.key", "data/node.key"))
	r.check(os.Remove("data/node.db"))
	r.run(1, "doctor", "node.db is missing")
}
