package witness

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/cookwala/cookwala/internal/datadir"
)

// A Database is a memory that replicas share, so that no two of them can be made to sign a fork.
type Database interface {
	// Write runs do as one change, with no other writer at work.
	Write(ctx context.Context, do func(context.Context) error) error
	// Witnessed returns nil for a name that has nothing.
	Witnessed(ctx context.Context, name string) ([]byte, error)
	PutWitnessed(ctx context.Context, name string, doc []byte) error
}

// A shelf keeps the witness's documents by name.
type shelf struct {
	read  func(name string) (data []byte, found bool, err error)
	write func(name string, data []byte) error
	// place says where the operator finds one.
	place func(name string) string
}

// hold runs do with every other witness that shares the memory kept out.
func (w *Witness) hold(ctx context.Context, do func(shelf) error) error {
	if w.Database == nil {
		return w.holdFolder(do)
	}
	var outcome error
	err := w.Database.Write(ctx, func(ctx context.Context) error {
		outcome = do(shelf{
			read: func(name string) ([]byte, bool, error) {
				data, err := w.Database.Witnessed(ctx, name)
				return data, data != nil, err
			},
			write: func(name string, data []byte) error { return w.Database.PutWitnessed(ctx, name, data) },
			place: func(name string) string { return name },
		})
		if errors.As(outcome, new(*Refusal)) { // whose evidence has to stay
			return nil
		}
		return outcome
	})
	if err != nil {
		return err
	}
	return outcome
}

func (w *Witness) holdFolder(do func(shelf) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(w.Dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	path := func(name string) string { return filepath.Join(w.Dir, name) }
	return do(shelf{
		read: func(name string) ([]byte, bool, error) {
			data, err := os.ReadFile(path(name))
			if errors.Is(err, fs.ErrNotExist) {
				return nil, false, datadir.Sync(filepath.Dir(filepath.Clean(w.Dir))) // the folder may be new too
			}
			return data, err == nil, err
		},
		write: func(name string, data []byte) error { return datadir.WriteFile(path(name), data, 0o600) },
		place: path,
	})
}
