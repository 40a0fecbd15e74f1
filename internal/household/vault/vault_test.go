package vault_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/household/vault/vaulttest"
)

func TestARecordIsKeptAndErased(t *testing.T) {
	v := vaulttest.New(t)
	if err := v.Apply(t.Context(), vault.Record{Kind: "fact", ID: "a", Data: []byte("x")}); err != nil || len(v.Records("fact")) != 1 {
		t.Fatal(err, v.Records("fact"))
	}
	if err := v.Apply(t.Context(), vault.Record{Kind: "fact", ID: "a"}); err != nil || !v.Empty() {
		t.Fatal(err, v.Records("fact"))
	}
}
