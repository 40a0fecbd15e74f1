package vault_test

import (
	"context"
	"errors"
	"testing"

	"github.com/cookwala/cookwala/internal/household/vault"
)

var errPower = errors.New("the power is cut")

// A disk takes so many steps and then fails. Until a sync it holds writes back,
// as a cache may, unless it is eager.
type disk struct {
	vault.SlotFile
	vault.Store
	steps int
	eager bool
	held  []func() error
}

func (d *disk) dead() bool { d.steps--; return d.steps < 0 }

func (d *disk) WriteAt(p []byte, at int64) (int, error) {
	switch {
	case d.dead():
		return 0, errPower
	case d.eager:
		return d.SlotFile.WriteAt(p, at)
	}
	d.held = append(d.held, func() error { _, err := d.SlotFile.WriteAt(p, at); return err })
	return len(p), nil
}

func (d *disk) Sync() (err error) {
	if d.dead() {
		return errPower
	}
	for _, write := range d.held {
		err = errors.Join(err, write())
	}
	d.held = nil
	return err
}

// ChangeHousehold is two steps, since a commit can land and yet be reported as failed.
func (d *disk) ChangeHousehold(ctx context.Context, c vault.Change) error {
	if d.dead() {
		return errPower
	}
	if err := d.Store.ChangeHousehold(ctx, c); err != nil || !d.dead() {
		return err
	}
	return errPower
}

func TestAFailureAtEachStep(t *testing.T) {
	const before, after = "a=1 b=2 c=3", "a=9 c=3 d=4"
	f := newFolder(t)
	change := []vault.Record{put("a", "9"), erase("b"), put("d", "4")}
	for _, c := range []struct{ eager, retry bool }{{false, false}, {true, false}, {false, true}, {true, true}} {
		for steps, done := 0, false; !done; steps++ {
			f.must(f.open(erase("a"), erase("b"), erase("c"), erase("d"), put("a", "1"), put("b", "2"), put("c", "3")).Close())
			old := f.image()
			d := &disk{Store: f.db, steps: steps, eager: c.eager}
			v, err := f.tryOn(d)
			f.must(err)
			v.WrapFile(func(file vault.SlotFile) vault.SlotFile { d.SlotFile = file; return d })
			err = v.Apply(t.Context(), change...)
			if done = err == nil; !done && c.retry {
				d.steps = 100
				err = v.Apply(t.Context(), change...)
			}
			if n := old.Surviving(f.dir).Records; err == nil && (n != 1 || f.image().Strays() != nil) {
				t.Errorf("%+v, %d steps: it succeeded with %d old keys left, or strays", c, steps, n)
			}
			f.must(v.Close())

			got, oldKeys := facts(f.open()), old.Surviving(f.dir).Records
			asBefore, asAfter := got == before && oldKeys == 3 && err != nil, got == after && oldKeys == 1
			if !asBefore && !asAfter || f.image().Strays() != nil {
				t.Errorf("%+v, %d steps (%v): it has %q, with %d old keys, or strays", c, steps, err, got, oldKeys)
			}
		}
	}
}

// interleaved lets a hub make a change between the reading of keys and of rows, and after both.
type interleaved struct {
	vault.Source
	between, after func()
}

func (s *interleaved) HouseholdTable(ctx context.Context) (vault.Table, error) {
	s.between()
	defer s.after()
	s.between, s.after = func() {}, func() {}
	return s.Source.HouseholdTable(ctx)
}

func TestReadingWhileKeysComeAndGo(t *testing.T) {
	f := newFolder(t)
	v := f.open()
	apply := func(records ...vault.Record) func() { return func() { f.must(v.Apply(t.Context(), records...)) } }
	for _, c := range []struct {
		between, after func()
		want           string
	}{
		{apply(put("a", "1"), put("b", "2")), apply(), "a=1 b=2"},
		{apply(erase("b")), apply(), "a=1"},
		{apply(put("a", "2")), apply(put("a", "3")), "a=3"},
		{apply(), apply(erase("a")), "a=3"},
	} {
		read, err := vault.Read(t.Context(), f.dir, "", &interleaved{f.db, c.between, c.after})
		if f.must(err); facts(read) != c.want {
			t.Errorf("got %q, want %q", facts(read), c.want)
		}
	}
}
