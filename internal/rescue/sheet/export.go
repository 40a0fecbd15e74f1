package sheet

import (
	"errors"
	"io"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// Export writes the records that q selects, and returns how many there were.
// The template says which kind they are.
func (t *Template) Export(w io.Writer, format table.Format, v *rescue.View, q rescue.Query) (count int, err error) {
	var failure error
	err = table.Write(w, format, &t.Layout, func(yield func([]string) bool) {
		for rows, err := range t.stored(v, q) {
			count, failure = count+1, err
			for _, row := range rows {
				if !yield(row) {
					return
				}
			}
		}
	})
	return count, errors.Join(failure, err)
}
