package upkeep

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/datadir"
)

func TestDiskLevels(t *testing.T) {
	for _, c := range []struct {
		free int64
		err  error
		want Level
	}{{0, nil, Failure}, {15e6, nil, Failure}, {100e6, nil, Warning}, {1e9, nil, OK}, {0, errors.ErrUnsupported, Warning}} {
		var x exam
		if x.disk(c.free, c.err); x.Findings[0].Level != c.want {
			t.Errorf("%d free (%v) is %v", c.free, c.err, x.Findings)
		}
	}
}

func TestABackupLargerThanTheDiskIsNotUnpacked(t *testing.T) {
	dir := t.TempDir()
	free, err := freeSpace(dir)
	if err != nil {
		t.Skip(err)
	}
	a := &archive{Manifest: Manifest{Files: []File{{Name: "hub.db", Size: 2*free + 1e9}}}}
	if err := a.stage(t.Context(), dir, filepath.Join(dir, datadir.Stage)); err == nil || !strings.Contains(err.Error(), "has room for") {
		t.Errorf("got %v", err)
	}
}
