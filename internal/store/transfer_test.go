package store_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

func TestATransferIsWholeOrNothing(t *testing.T) {
	location, ctx := storetest.Postgres(t), t.Context()
	rescuePath, nodePath := filepath.Join(t.TempDir(), "rescue.db"), filepath.Join(t.TempDir(), "node.db")
	old, node := openRescue(t, rescuePath), storetest.Node(t, nodePath)
	serve := func(s *store.Rescue) (n int64, err error) {
		err = s.Write(ctx, func(ctx context.Context) (err error) { n, err = s.AddServing(ctx, "meal", noon); return err })
		return n, err
	}
	gives(t, "1")(serve(old))
	gives(t, "2")(serve(old))
	check(t, errors.Join(old.Purge(ctx, noon.Add(time.Second), noon), old.AddPack(ctx, "empty", []byte{}), old.AddPack(ctx, "قواعد", []byte{0, 255}),
		old.AddReceipt(ctx, "key", &rescue.Receipt{Reply: []byte("yes")}, noon), node.ReplaceSigner(ctx, "kid")))
	transfer := func(want string) {
		t.Helper()
		first, err := store.InspectRescue(ctx, rescuePath)
		check(t, err)
		defer first.Close()
		second, err := store.InspectNode(ctx, nodePath)
		check(t, err)
		defer second.Close()
		if _, err = store.Transfer(ctx, location, first, second); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q", err, want)
		}
	}

	moved, movedNode := openRescue(t, location), storetest.Node(t, location)
	order(t, location, `CREATE FUNCTION garble() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.kid = ''dik''; RETURN NEW; END';
		CREATE TRIGGER garble BEFORE INSERT ON cookwala_node.signer FOR EACH ROW EXECUTE FUNCTION garble()`)
	transfer("the table signer: 1 rows with the hash")
	gives(t, "[]")(moved.Packs(ctx))
	order(t, location, `DROP FUNCTION garble CASCADE`)

	transfer("")
	check(t, moved.AddPack(ctx, "next", []byte{3}))
	gives(t, "[[] [0 255] [3]]")(moved.Packs(ctx))
	gives(t, "3")(serve(moved))
	gives(t, "kid")(movedNode.Signer(ctx, "another"))
	if r, err := moved.Receipt(ctx, "key"); err != nil || string(r.Reply) != "yes" || r.Refusal != nil {
		t.Errorf("the receipt is %+v (%v)", r, err)
	}
	transfer("not empty")
}
