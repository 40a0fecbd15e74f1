package app

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/mirror"
	"github.com/cookwala/cookwala/trust"
)

// OpenMirror opens the copy that a data folder has of an origin. The caller must hold the folder.
func OpenMirror(ctx context.Context, dir string, origin follow.Source, keys trust.Keyring) (*mirror.Mirror, error) {
	name := strings.TrimPrefix(layout.HashBytes([]byte(origin.String())), "sha256:")[:16]
	return mirror.Open(ctx, filepath.Join(dir, "mirror-"+name), origin, keys)
}

// Relay makes the node a mirror, which syncs at an interval.
func (n *Node) Relay(ctx context.Context, origin follow.Source, keys trust.Keyring, every time.Duration) (err error) {
	if n.Mirror, err = OpenMirror(ctx, n.Data, origin, keys); err != nil {
		return err
	}
	n.jobs["mirror"] = func(ctx context.Context) {
		follow.Schedule{Every: every, Chance: rand.Float64}.Repeat(ctx, func() error {
			before := n.Mirror.Edition()
			err := n.Mirror.Sync(ctx)
			if now := n.Mirror.Edition(); now != before {
				n.Log.Info("relaying", "version", now.Version)
			}
			if err != nil && ctx.Err() == nil {
				n.Log.Warn("the origin could not be synced; any copy at hand is still served", "error", err)
			}
			return err
		})
	}
	return nil
}
