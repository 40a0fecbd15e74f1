package layout

import (
	"fmt"

	"github.com/cookwala/cookwala/document"
)

// PageSize is the number of entries on every page but the last.
const PageSize = 500

// A Page is a part of one language's index. Each item is an [IndexEntry], kept
// as it was received.
type Page struct {
	Page      int            `json:"page"`
	PageCount int            `json:"pageCount"`
	Items     []document.Raw `json:"items"`
}

// PageCount is the number of pages for so many entries. An empty index has one.
func PageCount(entries int) int { return max(1, (entries+PageSize-1)/PageSize) }

// PageBounds returns the positions of a page's first entry and of the one after its last.
func PageBounds(page, entries int) (from, to int) {
	return min(page*PageSize, entries), min((page+1)*PageSize, entries)
}

// PageOf returns one page of a language's whole index, whose entries must be
// canonical and in the byte order of their ids.
func PageOf(entries []document.Raw, page int) []byte {
	return AppendPage(nil, page, len(entries), func(out []byte, i int) []byte { return append(out, entries[i]...) })
}

// AppendPage is [PageOf] for an index that is not at hand as a slice:
// appendEntry adds the entry at a position in the whole index.
func AppendPage(out []byte, page, entries int, appendEntry func(out []byte, i int) []byte) []byte {
	out = append(out, `{"items":[`...)
	from, to := PageBounds(page, entries)
	for i := from; i < to; i++ {
		if i > from {
			out = append(out, ',')
		}
		out = appendEntry(out, i)
	}
	return fmt.Appendf(out, `],"page":%d,"pageCount":%d}`, page, PageCount(entries))
}
