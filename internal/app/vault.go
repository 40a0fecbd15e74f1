package app

import (
	"context"

	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/upkeep"
)

// ReadVault returns the household's records as they now are in a data folder, on
// which a hub may be running. It makes and changes nothing.
func ReadVault(ctx context.Context, dir, keyFile string) (*vault.Vault, error) {
	view, err := upkeep.Inspect(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer view.Close()
	return vault.Read(ctx, dir, keyFile, view)
}

func (h *Hub) closeVault() error {
	if h.Vault == nil {
		return nil
	}
	return h.Vault.Close()
}
