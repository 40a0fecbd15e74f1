package sheet

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// Progress is told now and then how many rows have been dealt with. While a
// file is being read, total is 0.
type Progress func(done, total int)

// A File is a sheet whose rows have been grouped by their ids. It holds rows and
// not documents, which take several times the memory.
type File struct {
	Template *Template

	table    *table.Table
	groups   [][]*table.Row
	rows     int
	progress Progress
}

// Read finds out which template a file follows. An error is *table.Problems, and
// is about the file as a whole: those of its rows come from Import or Check.
// Progress may be nil.
func Read(name string, r io.Reader, options table.Options, progress Progress) (*File, error) {
	layouts := make([]*table.Layout, len(Templates))
	for i, t := range Templates {
		layouts[i] = &t.Layout
	}
	t, err := table.Open(name, r, options, layouts...)
	if err != nil {
		return nil, err
	} else if err := t.CheckLength(); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	f := &File{Template: Named(t.Layout.Name), table: t, progress: progress}
	groupOf := map[string]int{}
	for row := range t.Rows() {
		key := id(row, t.Layout.Columns[0].Name)
		i, seen := groupOf[key]
		if !seen || key == "" {
			i, groupOf[key], f.groups = len(f.groups), len(f.groups), append(f.groups, nil)
		}
		f.groups[i] = append(f.groups[i], row.Keep())
		if f.rows++; f.rows%batchSize == 0 {
			progress(f.rows, 0)
		}
	}
	if t.Full() {
		return nil, errors.Join(t.Err(), t.Close())
	}
	return f, nil
}

// Close removes any temporary files.
func (f *File) Close() error { return f.table.Close() }

// Notes say what in the file was left out or guessed.
func (f *File) Notes() []string { return f.table.Notes }

// Documents yields the documents of a file that has no problems, in its order.
// They depend on the file and the options alone: no clock and no program has had
// its say.
func (f *File) Documents() iter.Seq[any] {
	return func(yield func(any) bool) {
		for _, rows := range f.groups {
			doc := f.Template.read(rows).doc
			if d, ok := doc.(*humanitarian.Distribution); ok && d.People != nil {
				*d.People, _ = d.People.Suppressed(d.Meals)
			}
			if !yield(doc) {
				return
			}
		}
	}
}

// inTurn puts handovers in the order of their times, since food cannot be handed
// on before it has arrived, however the sheet is sorted.
func (f *File) inTurn() [][]*table.Row {
	if f.Template != Handovers {
		return f.groups
	}
	times := make(map[*table.Row]int64, len(f.groups))
	for _, rows := range f.groups {
		at, _ := rows[0].Time("at")
		times[rows[0]] = at.Unix()
	}
	return slices.SortedStableFunc(slices.Values(f.groups), func(a, b []*table.Row) int { return cmp.Compare(times[a[0]], times[b[0]]) })
}
