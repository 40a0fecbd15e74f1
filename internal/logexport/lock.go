package logexport

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPatience = time.Minute
	lockRetry    = 10 * time.Millisecond
)

// lockFolder makes exports take turns. It locks the folder itself, so that a data
// set has no stray file, except on systems that cannot do that.
func lockFolder(ctx context.Context, dir string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	for _, lock := range []*flock.Flock{flock.New(dir, flock.SetFlag(os.O_RDONLY)), flock.New(filepath.Join(dir, ".export.lock"))} {
		if _, err = lock.TryLockContext(ctx, lockRetry); err == nil {
			return func() { _ = lock.Close() }, nil // the lock ends with the process anyway
		}
		if ctx.Err() != nil {
			return nil, fileProblem(dir, "another export is still writing here", "wait for it")
		}
	}
	return nil, fileProblem(dir, "cannot be locked: "+cause(err), "check that you may write here")
}

// cause leaves out the path, which may be that of a temporary file.
func cause(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return err.Error()
}
