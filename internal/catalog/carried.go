package catalog

import (
	"context"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// IsManifest reports whether a catalog can carry on from a document as its last manifest.
func IsManifest(doc *document.Document) bool {
	var m layout.Manifest
	return json.Unmarshal(doc.Bytes(), &m) == nil && m.Sequence > 0 && m.Version == strconv.FormatInt(m.Sequence, 10)
}

// takeCarried makes good what a restore has gone back on: the draft gets the
// recalls that came after the backup, and follows the last version that readers saw.
func (s *Service) takeCarried(ctx context.Context, d *draft) error {
	manifests, carried, err := s.store.TakeCarried(ctx)
	if err != nil {
		return err
	}
	for _, data := range manifests {
		m := new(layout.Manifest)
		if err := json.Unmarshal(data, m); err != nil {
			return err
		}
		if d.follows == nil || m.Sequence > d.follows.Sequence {
			d.follows, d.forced = m, true
		}
	}
	recalls := make([]*recall, len(carried))
	for i, data := range carried {
		if recalls[i], err = storedRecall(data); err != nil {
			return err
		}
	}
	if err := d.recall(recalls); err != nil {
		return fmt.Errorf("the recalls that a restore carried over do not fit the backup's: %w; restore it into a new folder, and publish them there", err)
	}
	return nil
}

// storedRecall reads one that was verified when it came.
func storedRecall(data []byte) (*recall, error) {
	doc, err := document.Parse("a stored recall", data)
	if err != nil {
		return nil, err
	}
	return readRecall(doc)
}
