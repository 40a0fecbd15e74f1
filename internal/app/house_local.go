package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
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
	stored, listed, err := storedRecalls(ctx, dir)
	if err != nil {
		return nil, err
	}
	return hub.RecallRule(stored, listed)
}

// RecallNaming returns a recall in a data folder that blocks any revision of the recipe with a reference, or nil.
func RecallNaming(ctx context.Context, dir, ref string) (*execution.Recall, error) {
	stored, _, err := storedRecalls(ctx, dir)
	names := func(t execution.RecallTarget) bool { return execution.ReferredID(t.Ref) == execution.ReferredID(ref) }
	for _, text := range stored {
		var r execution.Recall
		if err := json.Unmarshal(text, &r); err != nil {
			return nil, err
		}
		if r.Action != execution.RecallWarn && slices.ContainsFunc(r.Targets, names) {
			return &r, nil
		}
	}
	return nil, err
}

func storedRecalls(ctx context.Context, dir string) (stored [][]byte, listed cookbook.ListedIDs, err error) {
	if _, err := os.Stat(filepath.Join(dir, datadir.Database)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	view, err := upkeep.Inspect(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	defer view.Close()
	if stored, err = view.Recalls(ctx); err != nil {
		return nil, nil, err
	}
	listed, err = view.ListedIDs(ctx)
	return stored, listed, err
}
