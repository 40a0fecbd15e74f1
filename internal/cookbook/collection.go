package cookbook

import (
	"context"
	"errors"
	"fmt"

	"github.com/cookwala/cookwala/document"
)

// ErrWouldReplace is why a later revision is not saved unless that is asked for.
var ErrWouldReplace = errors.New("this is a later revision of a recipe that you have")

// SaveAll adds recipes that have been validated and have distinct ids, and returns
// those. If any would be refused it saves none. The library does not know whose a
// recipe is, so only with replace does one take another's place.
func (l *Library) SaveAll(ctx context.Context, docs []*document.Document, replace bool) (ids []string, err error) {
	shelf, err := l.Shelf(ctx)
	if err != nil {
		return nil, err
	}
	var fresh []*Entry
	room := MostOwn - shelf.countOwn()
	for _, doc := range docs {
		e := newEntry("", doc)
		ids = append(ids, e.id)
		switch held, taken := shelf.Find(e.id); {
		case taken && held.Doc.Hash() == doc.Hash():
			continue
		case len(doc.Bytes()) > LargestOwnSize:
			err = ErrTooLarge
		case !taken && room <= 0:
			err = ErrFull
		case !taken:
			room--
		case !held.Own || held.Recipe().Revision >= e.Recipe().Revision:
			err = ErrTaken
		case !replace:
			err = ErrWouldReplace
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w; none was saved", e.id, err)
		}
		fresh = append(fresh, e)
	}
	for _, e := range fresh {
		if added, err := l.store.AddRecipe(ctx, e.id, e.Recipe().Revision, e.Doc.Bytes()); err != nil {
			return nil, err
		} else if !added {
			return nil, fmt.Errorf("%s: %w", e.id, ErrTaken)
		}
	}
	return ids, nil
}
