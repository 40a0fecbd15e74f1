package datadir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrHeld is wrapped by the error for a folder that another process holds.
var ErrHeld = errors.New("a rescue server or another hub is running on this data folder")

// Hold makes a data folder if need be, and keeps other hubs off it until release
// is called or the process dies.
func Hold(dir string) (release func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, Lock))
	// The doctor holds the lock for an instant, to see whether a hub does.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	switch held, err := lock.TryLockContext(ctx, 20*time.Millisecond); {
	case err != nil && !errors.Is(err, context.DeadlineExceeded):
		return nil, err
	case !held:
		return nil, fmt.Errorf("%s: %w; stop that one, or choose another folder with --data", dir, ErrHeld)
	}
	return lock.Close, nil
}
