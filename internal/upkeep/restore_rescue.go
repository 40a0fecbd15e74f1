package upkeep

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/webhook"
	"github.com/cookwala/cookwala/internal/store"
)

// CarriedRescue counts what a rescue program had forbidden since its backup.
type CarriedRescue struct {
	// Organizations have been disabled, given another secret, or lost the right to coordinate.
	Organizations int `json:"organizations"`
	Recalls       int `json:"recalls"`
	Webhooks      int `json:"removedWebhooks"`
}

// settle leaves an old database in one file, for the swap to move. A
// command takes no lock on the folder, but its log stays while it has that open.
func settle(ctx context.Context, path string) error {
	if exists(path) && store.Settle(ctx, path) == nil && store.HasWAL(path) {
		return fmt.Errorf("another command is using %s; let it finish, and repeat this", path)
	}
	return nil
}

// sameProgram goes by the key, since two programs may well use one id for their coordinators.
func sameProgram(dir, stage string) bool {
	old, err := os.ReadFile(filepath.Join(dir, datadir.RescueKey))
	restored, _ := os.ReadFile(filepath.Join(stage, datadir.RescueKey))
	return err == nil && bytes.Equal(old, restored)
}

// carryRescue takes as much as can be read from the old database.
func (r *Restored) carryRescue(ctx context.Context, dir, stage string, now time.Time) (err error) {
	if !exists(rescueIn(stage)) || !sameProgram(dir, stage) {
		return nil
	}
	view, err := store.InspectRescue(ctx, rescueIn(dir))
	if err != nil {
		return err
	}
	defer view.Close()
	db, err := store.OpenRescue(ctx, rescueIn(stage))
	if err != nil {
		return err
	}
	c, old := new(CarriedRescue), view.Rescue()
	r.Rescue = c
	return errors.Join(c.organizations(ctx, old, db), c.recalls(ctx, old, rescue.New(db, func() time.Time { return now })), c.webhooks(ctx, old, db), db.Close())
}

func (c *CarriedRescue) organizations(ctx context.Context, old store.RescueRecords, db *store.Rescue) error {
	members, err := old.Organizations(ctx)
	for _, m := range members {
		o, err := db.Organization(ctx, m.ID)
		if err != nil {
			return err
		}
		if o == nil || o.SecretHash == m.SecretHash && (o.Disabled || !m.Disabled) && (m.Coordinator || !o.Coordinator) {
			continue
		}
		o.SecretHash, o.Disabled, o.Coordinator = m.SecretHash, o.Disabled || m.Disabled, o.Coordinator && m.Coordinator
		if err := db.PutOrganization(ctx, o); err != nil {
			return err
		}
		c.Organizations++
	}
	return err
}

// recalls makes each again, so that the offers which the backup has as open are withdrawn.
func (c *CarriedRescue) recalls(ctx context.Context, old store.RescueRecords, p *rescue.Program) error {
	for record, err := range old.Records(ctx, rescue.Query{Kind: rescue.KindRecall}) {
		var recall rescue.Recall
		if err == nil {
			err = json.Unmarshal(record.Body, &recall)
		}
		if err != nil {
			return err
		}
		err = p.Change(ctx, rescue.Actor{Org: recall.By, Coordinator: true}, func(d *rescue.Desk) error {
			standing, err := d.Recalls()
			if err != nil || slices.ContainsFunc(standing, func(r *rescue.Recall) bool { return r.Suspect == recall.Suspect }) {
				return err
			}
			if _, _, err = d.Recall(recall.Suspect, recall.Reason); err == nil {
				c.Recalls++
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *CarriedRescue) webhooks(ctx context.Context, old store.RescueRecords, db *store.Rescue) error {
	restored, err := db.Webhooks(ctx)
	if len(restored) == 0 {
		return err
	}
	kept, unreadable := old.Webhooks(ctx)
	if err := cmp.Or(err, unreadable); err != nil {
		return err
	}
	for _, h := range restored {
		if slices.ContainsFunc(kept, func(k webhook.Hook) bool { return k.ID == h.ID }) {
			continue
		}
		if _, err := db.RemoveWebhook(ctx, h.ID); err != nil {
			return err
		}
		c.Webhooks++
	}
	return nil
}
