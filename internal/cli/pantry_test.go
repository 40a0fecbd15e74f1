package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func newPantryRig(t *testing.T) *remoteRig {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	const secret = "the-owners-token-for-the-pantry"
	r := newRemoteRig(t, "--token", secret)
	r.run(1, "pantry list", "needs a live token")
	t.Setenv("COOKWALA_HUB_TOKEN", secret)
	return r
}

func (r *remoteRig) writes(name, text string) { r.check(os.WriteFile(name, []byte(text), 0o600)) }

func TestPantry(t *testing.T) {
	valid := standardtest.Schema(t, "inventory.schema.json")
	r := newPantryRig(t)
	r.run(0, "pantry list", "is empty")
	r.run(2, "pantry add milk 1bucket", "no amount")
	r.run(2, "pantry add milk 1l --price 2", "no price")
	r.run(1, "pantry add milk 1l --in attic", "no such place")
	r.run(0, "pantry add milk 1l --price 1.20EUR", `milk +1 l +fridge`)
	r.run(0, "pantry add أرز 2 kg", `rice +2 kg +pantry`)
	r.run(0, "pantry move milk counter", "out of the cold, 120 min left")
	r.run(0, "pantry change milk --out-for 2h --in fridge", "TOO LONG.*reorder")
	r.run(1, "pantry use rice 3kg", "more than the 2 kg")
	r.run(0, "pantry use rice 500g", "Used 500 g of rice")
	_, undoable, _ := strings.Cut(r.run(0, "pantry list", `rice +1.5 kg`, `Reorder: +milk`), "Can undo:")
	r.run(0, "pantry undo "+strings.TrimSuffix(strings.Fields(undoable)[0], ":"))

	exported := r.run(0, "pantry export", `"spent": "PT2H"`)
	r.check(valid([]byte(exported)))
	r.writes("inventory.json", exported)
	r.run(0, "pantry discard milk", "Discarded 1 l")
	r.run(0, "pantry remove rice")
	r.run(1, "pantry use rice", "has no")
	r.run(0, "pantry import inventory.json", "added: 2")
	r.run(0, "pantry list", "milk.*TOO LONG", `rice +2 kg`)
	r.writes("wrong.json", strings.Replace(exported, `"qty"`, `"qyt"`, 1))
	r.run(1, "pantry import wrong.json", `wrong.json:\d+:\d+: /items/0`)

	r.run(0, "pantry add chicken 1kg")
	r.run(0, "pantry storage fridge --temp 35")
	r.run(0, "pantry list", "chicken.*60 min left")
}

func TestPantryRecalls(t *testing.T) {
	valid := standardtest.Schema(t, "core.schema.json#/$defs/Recall")
	r := newPantryRig(t)
	r.run(0, "pantry add tahini 1 --gtin 0-12345-67890-5 --lot 1234")
	r.writes("fda.json", `{"results": [{"recall_number": "F-1-2026", "product_description": "Tahini, UPC 0 12345 67890 5", "code_info": "Lot 1234"}]}`)
	r.run(0, "pantry recalls fda.json", "Recalls read: 1", "tahini.*RECALLED")
	r.run(0, "pantry add tahini 1 --gtin 012345678905", "CHECK THE LOT")
	r.run(1, "pantry use tahini", "2 items")
	r.run(0, "pantry recalls --forget")

	r.writes("draft.json", `{"core": "0.2.0", "kind": "Recall", "id": "recall-1", "issuedAt": "2026-03-01T00:00:00Z", "issuer": "did:web:mill.example",
		"targets": [{"ref": "cw:gtin:012345678905"}], "x-hub-lots": {"cw:gtin:012345678905": ["1234"]}, "severity": "high", "reason": "food_safety", "action": "block"}`)
	r.run(0, "key new --actor did:web:mill.example -o mill.key")
	r.run(0, "sign draft.json --key mill.key -o recall.json")
	signed, err := os.ReadFile("recall.json")
	r.check(err)
	r.check(valid(signed))
	r.run(1, "pantry recalls recall.json", "trusts for recalls")
	r.writes("mill.json", r.run(0, "key show mill.key"))
	r.run(0, "key trust mill.json --for recalls")
	r.run(0, "recall send recall.json")
	r.run(0, "pantry list", "RECALLED", "CHECK THE LOT", "recall-1 by did:web:mill.example")
	r.run(0, "pantry recalls recall.json", "Recalls read: 1")
}
