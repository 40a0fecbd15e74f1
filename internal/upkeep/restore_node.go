package upkeep

import (
	"context"
	"errors"

	"github.com/cookwala/cookwala/internal/store"
)

// CarriedNode counts what a catalog or a registry had recalled since its backup.
type CarriedNode struct {
	Recalls int `json:"recalls"`
}

// carryNode takes as much as can be read from the old database, if that is the same node's.
func (r *Restored) carryNode(ctx context.Context, dir, stage string) (err error) {
	if !exists(nodeIn(stage)) || !exists(nodeIn(dir)) {
		return nil
	}
	old, err := store.InspectNode(ctx, nodeIn(dir))
	if err != nil {
		return err
	}
	defer old.Close()
	db, err := store.OpenNode(ctx, nodeIn(stage))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if same, err := db.IsContinuedBy(ctx, old); !same {
		return err
	}
	r.Node = new(CarriedNode)
	r.Node.Recalls, err = db.CarryOver(ctx, old)
	return err
}
