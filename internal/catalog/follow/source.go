// Package follow reads a catalog that it does not take on trust, and keeps a
// kitchen's copies of those that it follows.
//
// A [Reader] walks the chain from key to manifest to page to recipe, over any
// [Source]. A [Service] is the kitchen's side: it tries sources in turn, takes
// in recalls, and switches from one version to the next whole.
package follow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/catalog/peer"
)

// A Source has a catalog's files, and need not be honest. A [peer.Peer] is one.
type Source interface {
	Do(context.Context, peer.Request) (peer.Reply, error)
	fmt.Stringer
}

// The limits on what is read, in bytes.
const (
	largestFile  = 8 << 20
	largestIndex = 1 << 30
)

// Files returns the source that a site's folder or an opened bundle is.
func Files(name string, files fs.FS) Source { return folder{name, files} }

type folder struct {
	name  string
	files fs.FS
}

func (f folder) String() string { return f.name }

func (f folder) Do(ctx context.Context, r peer.Request) (peer.Reply, error) {
	data, err := f.read(strings.TrimPrefix(r.Path, "/"), r.Limit)
	if errors.Is(err, fs.ErrNotExist) {
		err = &peer.Refusal{Status: http.StatusNotFound}
	}
	if err != nil {
		return peer.Reply{}, fmt.Errorf("%s: %s: %w", f.name, r.Path, err)
	}
	return peer.Reply{Body: data}, ctx.Err()
}

func (f folder) read(name string, limit int64) ([]byte, error) {
	file, err := f.files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("the file is over the limit of %d KiB", limit>>10)
	}
	return data, err
}

// shortPause is the longest Retry-After that is waited out within a sync, which
// asks for many files and so may meet a rate limit. A longer one ends the sync.
const shortPause = 5 * time.Second

func fetch(ctx context.Context, from Source, r peer.Request) (peer.Reply, error) {
	for tries := 1; ; tries++ {
		reply, err := from.Do(ctx, r)
		pause := retryAfter(err)
		if !hasStatus(err, http.StatusTooManyRequests) || pause == 0 || pause > shortPause || tries == 3 {
			return reply, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return reply, err
		}
	}
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*peer.Refusal](err)
	return ok && refusal.Status == status
}

func retryAfter(err error) time.Duration {
	if refusal, ok := errors.AsType[*peer.Refusal](err); ok {
		return refusal.RetryAfter
	}
	return 0
}
