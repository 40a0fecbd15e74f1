package vault_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/household/vault/vaulttest"
	"github.com/cookwala/cookwala/internal/store"
)

// A folder has a database that stays open.
type folder struct {
	testing.TB
	dir, keyFile string
	db           *store.Store
}

func newFolder(t testing.TB) *folder {
	t.Setenv("COOKWALA_HOUSEHOLD_KEY", "")
	f := &folder{TB: t, dir: t.TempDir()}
	var err error
	f.db, err = store.Open(t.Context(), f.path(datadir.Database))
	f.must(err)
	t.Cleanup(func() { f.db.Close() })
	return f
}

func (f *folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) read(name string) []byte {
	f.Helper()
	data, err := os.ReadFile(f.path(name))
	f.must(err)
	return data
}

func (f *folder) tryOn(db vault.Store) (*vault.Vault, error) {
	v, err := vault.Open(f.Context(), vault.Config{Dir: f.dir, KeyFile: f.keyFile, Store: db})
	if err == nil {
		f.Cleanup(func() { v.Close() })
	}
	return v, err
}

func (f *folder) open(records ...vault.Record) *vault.Vault {
	f.Helper()
	v, err := f.tryOn(f.db)
	f.must(err)
	f.must(v.Apply(f.Context(), records...))
	return v
}

func (f *folder) image() *vault.Image {
	f.Helper()
	image, err := vault.Capture(f.Context(), f.dir, f.db)
	f.must(err)
	return image
}

func (f *folder) sql(statements string) {
	f.Helper()
	db, err := sql.Open("sqlite", f.path(datadir.Database))
	f.must(err)
	_, err = db.ExecContext(f.Context(), statements)
	f.must(errors.Join(err, db.Close()))
}

func put(id, data string) vault.Record { return vault.Record{Kind: "fact", ID: id, Data: []byte(data)} }

func erase(id string) vault.Record { return vault.Record{Kind: "fact", ID: id} }

func text(records []vault.Record) string {
	var words []string
	for _, r := range records {
		words = append(words, r.ID+"="+string(r.Data))
	}
	return strings.Join(words, " ")
}

func facts(v *vault.Vault) string { return text(v.Records("fact")) }

func TestItAgreesWithAListAcrossRestarts(t *testing.T) {
	f, chance := newFolder(t), rand.New(rand.NewPCG(8, 1))
	v := f.open()
	var list []vault.Record
	for step := range 120 {
		var change []vault.Record
		for range chance.IntN(5) {
			r := put(fmt.Sprint(chance.IntN(6)), strings.Repeat("x", chance.IntN(3))) // empty data is not an erasure
			switch i := slices.IndexFunc(list, func(old vault.Record) bool { return old.ID == r.ID }); {
			case chance.IntN(3) == 0:
				r = erase(r.ID)
				list = slices.DeleteFunc(list, func(old vault.Record) bool { return old.ID == r.ID })
			case i < 0:
				list = append(list, r)
			default:
				list[i] = r
			}
			change = append(change, r)
		}
		f.must(v.Apply(t.Context(), change...))
		if strays := f.image().Strays(); strays != nil {
			t.Fatalf("step %d leaves %d keys without rows", step, len(strays))
		}
		if step%5 == 0 {
			f.must(v.Close())
			v = f.open()
		}
		if facts(v) != text(list) || v.Empty() != (len(list) == 0) {
			t.Fatalf("step %d: got %q, want %q", step, facts(v), text(list))
		}
	}
	if size := len(f.read(datadir.HouseholdSlots)); size > 64*(1+6+4) {
		t.Errorf("slots are not used again: the file has %d bytes", size)
	}
}

func TestCallersShareNoMemoryWithIt(t *testing.T) {
	v, r := vaulttest.New(t), put("a", "1")
	if err := v.Apply(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	r.Data[0], v.Records("fact")[0].Data[0] = '2', '3'
	if facts(v) != "a=1" {
		t.Error(facts(v))
	}
}

func TestRefusalsChangeNothingAndMakeNoFile(t *testing.T) {
	f := newFolder(t)
	v := f.open(erase("absent"))
	for _, bad := range []vault.Record{{Data: []byte{}}, put(strings.Repeat("secret", 200), ""), put("secret", strings.Repeat("x", vault.MostData+1))} {
		if err := v.Apply(t.Context(), put("a", "1"), bad); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v", err)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	read, err := vault.Read(t.Context(), f.dir, "", f.db)
	f.must(err)
	if v.Apply(ended, put("a", "1")) == nil || read.Apply(t.Context(), put("a", "1")) == nil || v.Close() != nil || v.Apply(t.Context(), put("a", "1")) == nil {
		t.Error("a change was taken when called off, read only or closed")
	}
	if made, _ := filepath.Glob(f.path("household*")); made != nil || !v.Empty() {
		t.Errorf("it made %v", made)
	}
}

func TestNothingTellingIsOnDisk(t *testing.T) {
	f := newFolder(t)
	f.open(vault.Record{Kind: "MARKER", ID: "MARKER", Data: []byte("MARKER")}, put("b", strings.Repeat("x", 900)), put("c", strings.Repeat("x", 1100)))
	for _, name := range []string{datadir.Database + "-wal", datadir.HouseholdSlots, datadir.Database} {
		if bytes.Contains(f.read(name), []byte("MARKER")) {
			t.Error(name, "has the marker")
		}
	}
	var sizes []int
	for _, row := range f.image().Rows {
		sizes = append(sizes, len(row.Sealed)-12-16)
	}
	if !slices.Equal(sizes, []int{1024, 1024, 2048}) {
		t.Errorf("the sizes are %v", sizes)
	}
}

func TestDamageStopsItOpeningAndDestroysNoKey(t *testing.T) {
	statements := func(s string) func(*folder) { return func(f *folder) { f.sql(s) } }
	edit := func(name string, do func([]byte) []byte) func(*folder) {
		return func(f *folder) { f.must(os.WriteFile(f.path(name), do(f.read(name)), 0o600)) }
	}
	remove := func(name string) func(*folder) { return func(f *folder) { f.must(os.Remove(f.path(name))) } }
	swapRows := statements(`UPDATE household_records SET slot = slot + 10; UPDATE household_records SET slot = 13 - slot`)
	swapKeys := edit(datadir.HouseholdSlots, func(s []byte) []byte { return slices.Concat(s[:64], s[128:], s[64:128]) })
	f := newFolder(t)
	for name, c := range map[string]struct {
		damage func(*folder)
		kind   error
		want   string
	}{
		"altered row": {func(f *folder) {
			table := f.image().Table
			table.Rows[0].Sealed[500] ^= 1
			f.must(f.db.ReplaceHousehold(f.Context(), table))
		}, vault.ErrDamaged, "1 of 2 have been altered"},
		"short row":      {statements(`UPDATE household_records SET sealed = substr(sealed, 1, 13)`), vault.ErrDamaged, "2 of 2 have been altered"},
		"wild slot":      {statements(`UPDATE household_records SET slot = -slot * 1000000000000`), vault.ErrDamaged, "lacks the keys of 2"},
		"swapped rows":   {swapRows, vault.ErrDamaged, "lacks the keys of 2"},
		"swapped both":   {func(f *folder) { swapRows(f); swapKeys(f) }, vault.ErrDamaged, "2 of 2 have been altered"},
		"lost row":       {statements(`DELETE FROM household_records WHERE slot = 1`), vault.ErrDamaged, "has 1 of them and should have 2"},
		"new database":   {statements(`DELETE FROM household_records; DELETE FROM household_tally`), vault.ErrDamaged, "older than"},
		"altered key":    {edit(datadir.HouseholdSlots, func(s []byte) []byte { s[64+20] ^= 1; return s }), vault.ErrDamaged, "1 of 2 have been altered"},
		"slots cut":      {edit(datadir.HouseholdSlots, func(s []byte) []byte { return s[:130] }), vault.ErrDamaged, "lacks the keys of 1"},
		"empty slots":    {edit(datadir.HouseholdSlots, func([]byte) []byte { return nil }), vault.ErrDamaged, "not a file of keys"},
		"no slots":       {remove(datadir.HouseholdSlots), vault.ErrDamaged, "is missing"},
		"no master":      {remove(datadir.HouseholdKey), vault.ErrLocked, "--household-key"},
		"another master": {edit(datadir.HouseholdKey, func([]byte) []byte { return bytes.Repeat([]byte("a"), 64) }), vault.ErrLocked, "is not the master key"},
		"cut master":     {edit(datadir.HouseholdKey, func(k []byte) []byte { return k[:62] }), vault.ErrLocked, "64 hexadecimal digits"},
	} {
		f.must(f.open(put("a", "1"), put("b", "2")).Close())
		c.damage(f)
		before, _ := os.ReadFile(f.path(datadir.HouseholdSlots))
		_, err := f.tryOn(f.db)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "forget-household") {
			t.Errorf("%s: got %v", name, err)
		}
		if after, _ := os.ReadFile(f.path(datadir.HouseholdSlots)); !bytes.Equal(before, after) {
			t.Errorf("%s: the keys have changed", name)
		}
		if f.must(vault.Forget(t.Context(), f.dir, f.db)); !f.open().Empty() {
			t.Errorf("%s: it does not start again", name)
		}
	}
}

func TestALaterFormatIsNotTakenForDamage(t *testing.T) {
	f := newFolder(t)
	f.must(f.open(put("a", "1")).Close())
	later := bytes.Replace(f.read(datadir.HouseholdSlots), []byte("cookwala slots 1"), []byte("cookwala slots 2"), 1)
	f.must(os.WriteFile(f.path(datadir.HouseholdSlots), later, 0o600))
	if _, err := f.tryOn(f.db); err == nil || errors.Is(err, vault.ErrDamaged) || !strings.Contains(err.Error(), "in format 2 and this program knows up to 1; use the newer") {
		t.Errorf("got %v", err)
	}
}

func TestAMasterKeyElsewhere(t *testing.T) {
	f := newFolder(t)
	f.keyFile = filepath.Join(t.TempDir(), "stick", "key")
	if _, err := f.tryOn(f.db); err == nil {
		t.Error("it opens with a key in a folder that is not there")
	}
	f.must(os.Mkdir(filepath.Dir(f.keyFile), 0o700))
	f.open(put("a", "1"))
	if _, err := vault.Read(t.Context(), f.dir, "", f.db); !errors.Is(err, vault.ErrLocked) {
		t.Errorf("the folder alone gives %v", err)
	}
	key, err := os.ReadFile(f.keyFile)
	f.must(err)
	f.must(os.WriteFile(f.keyFile, fmt.Appendf(nil, "\ufeff%s %s\r\n", bytes.ToUpper(key[:32]), key[32:64]), 0o600))
	t.Setenv("COOKWALA_HOUSEHOLD_KEY", f.keyFile)
	if f.keyFile = ""; facts(f.open()) != "a=1" {
		t.Error("a key typed back in does not open it")
	}
}

func benchmarkFolder(b *testing.B, records int) (*folder, *vault.Vault) {
	f := newFolder(b)
	var all []vault.Record
	for i := range records {
		all = append(all, put(fmt.Sprint(i), strings.Repeat("x", 500)))
	}
	return f, f.open(all...)
}

func BenchmarkApply(b *testing.B) {
	for _, records := range []int{10, 5000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			f, v := benchmarkFolder(b, records)
			for i := 0; b.Loop(); i++ {
				f.must(v.Apply(b.Context(), put(fmt.Sprint(i%records), fmt.Sprint(i))))
			}
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	f, _ := benchmarkFolder(b, 5000)
	for b.Loop() {
		v, err := vault.Open(b.Context(), vault.Config{Dir: f.dir, Store: f.db})
		f.must(err)
		f.must(v.Close())
	}
}
