package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/upkeep"
)

// ReadHouse begins a hearing for a command, under the household of a data folder
// on which a hub may be running. It makes and changes nothing. A folder with no
// household has no rules; one that cannot be read is an error.
func ReadHouse(ctx context.Context, dir, keyFile string, now time.Time) (*house.Hearing, error) {
	hearing, err := readHouse(ctx, dir, keyFile, now)
	if err != nil {
		return nil, fmt.Errorf("the household in %s cannot be read, and nothing goes ahead without its rules: %w", dir, err)
	}
	return hearing, nil
}

func readHouse(ctx context.Context, dir, keyFile string, now time.Time) (*house.Hearing, error) {
	missing := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return errors.Is(err, fs.ErrNotExist)
	}
	if missing(datadir.Database) && missing(datadir.HouseholdSlots) {
		return &house.Hearing{Rules: house.New(nil, now, nil)}, nil
	}
	records, err := ReadVault(ctx, dir, keyFile)
	if err != nil {
		return nil, err
	}
	known, err := household.Read(records)
	if err != nil {
		return nil, err
	}
	meter, err := house.OpenMeter(records)
	if err != nil {
		return nil, err
	}
	stock, err := pantry.Open(pantry.Config{Vault: records, Now: func() time.Time { return known.Local(now) }})
	if err != nil {
		return nil, err
	}
	return &house.Hearing{Rules: house.New(known.Facts, now, known.Zone), Stock: stock.Stock(), Used: meter.Used}, nil
}

// ReadRecalls returns the rule that a data folder's recalls make. A folder with no hub has none.
func ReadRecalls(ctx context.Context, dir string) (cook.Rule, error) {
	if _, err := os.Stat(filepath.Join(dir, datadir.Database)); errors.Is(err, fs.ErrNotExist) {
		return hub.RecallRule(nil, nil)
	}
	view, err := upkeep.Inspect(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer view.Close()
	stored, err := view.Recalls(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := view.ListedIDs(ctx)
	if err != nil {
		return nil, err
	}
	return hub.RecallRule(stored, listed)
}
