package upkeep

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/datadir"
)

// A backup is a zip file: a manifest, and under dataPrefix the files it lists.
const (
	manifestName = "manifest.json"
	dataPrefix   = "data/"
	backupKind   = "CookwalaBackup"
	backupFormat = 1

	mostFiles    = 250_000 // a witness keeps one for each ledger
	mostBytes    = 1 << 40 // in one file
	mostManifest = 64 << 20
)

// A Manifest says what a backup holds.
type Manifest struct {
	Kind string `json:"kind"`
	// Format is that of the backup, and the others those of its databases.
	Format         int       `json:"format"`
	DatabaseFormat int       `json:"databaseFormat"`
	RescueFormat   int       `json:"rescueFormat,omitzero"`
	NodeFormat     int       `json:"nodeFormat,omitzero"`
	CreatedAt      time.Time `json:"createdAt"`
	Files          []File    `json:"files"`
}

// A File is one in a backup. Its name is a slash-separated path in the data folder.
type File struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	Hash string `json:"hash"`
}

// Has reports whether the backup holds a file.
func (m *Manifest) Has(name string) bool {
	return slices.ContainsFunc(m.Files, func(f File) bool { return f.Name == name })
}

// Size is the number of bytes that the files take when unpacked.
func (m *Manifest) Size() (total int64) {
	for _, f := range m.Files {
		total += f.Size
	}
	return total
}

// check holds for what is written as for what is read, so that no backup is
// made that would be refused.
func (m *Manifest) check() error {
	if len(m.Files) > mostFiles {
		return tooManyFiles(len(m.Files))
	}
	for _, f := range m.Files {
		if _, err := filepath.Localize(f.Name); err != nil || strings.Contains(f.Name, `\`) || !isData(f.Name) {
			return fmt.Errorf("%.200q is not a name that a backup may hold", f.Name)
		}
		if f.Size < 0 || f.Size > mostBytes {
			return fmt.Errorf("%.200q has the size %d, and the limit is %s", f.Name, f.Size, Size(mostBytes))
		}
	}
	if !slices.ContainsFunc(databases, m.Has) {
		return errors.New("it has no " + strings.Join(databases, " and no "))
	}
	return nil
}

// An archive is a backup whose names and sizes agree with its manifest.
type archive struct {
	Manifest
	*zip.ReadCloser
}

func openArchive(path string) (*archive, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, cause(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("this is not a file; name one that 'cookwala backup' wrote")
	}
	z, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("this is not a backup, or it was cut short; name a file that 'cookwala backup' wrote")
	} else if err != nil {
		return nil, err
	}
	a := &archive{ReadCloser: z}
	if err := a.readManifest(); err != nil {
		return nil, errors.Join(err, z.Close())
	}
	return a, nil
}

func (a *archive) readManifest() error {
	r, err := a.Open(manifestName)
	if err != nil {
		return errors.New("this is not a backup: it has no " + manifestName)
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, mostManifest+1))
	if err != nil {
		return errors.New("its " + manifestName + " is damaged; use another copy")
	} else if len(data) > mostManifest {
		return fmt.Errorf("its %s is over the limit of %d MiB; use another copy", manifestName, mostManifest>>20)
	}
	// The rest of a later format's manifest is not ours to judge.
	var head struct {
		Kind   string `json:"kind"`
		Format int    `json:"format"`
	}
	// Files are counted before they are read, since empty structs take no memory.
	var counted struct {
		Files []struct{} `json:"files"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil || head.Kind != backupKind || head.Format < 1:
		return errors.New("this is not a backup: its " + manifestName + " is of something else")
	case head.Format > backupFormat:
		return fmt.Errorf("the backup is in format %d and this program knows up to %d; use the newer cookwala that wrote it", head.Format, backupFormat)
	}
	if _ = json.Unmarshal(data, &counted); len(counted.Files) > mostFiles { // the reading below reports any error
		return tooManyFiles(len(counted.Files))
	}
	if err := json.Unmarshal(data, &a.Manifest); err != nil {
		return fmt.Errorf("its %s cannot be read: %w", manifestName, err)
	}
	if err := a.check(); err != nil {
		return err
	}
	return a.checkEntries()
}

func tooManyFiles(n int) error {
	return fmt.Errorf("it has %d files, and the limit is %d", n, mostFiles)
}

func (a *archive) checkEntries() error {
	sizes := map[string]int64{}
	for _, f := range a.Files {
		sizes[dataPrefix+f.Name] = f.Size
	}
	for _, entry := range a.File {
		switch size, listed := sizes[entry.Name]; {
		case entry.Name == manifestName:
		case !listed || !entry.Mode().IsRegular():
			return fmt.Errorf("it holds %.200q, which is not a file of its manifest", entry.Name)
		case entry.UncompressedSize64 != uint64(size):
			return fmt.Errorf("%.200q does not have the size that the manifest gives", entry.Name)
		}
		delete(sizes, entry.Name)
	}
	if len(sizes) > 0 {
		return fmt.Errorf("%.200q is missing from it", slices.Min(slices.Collect(maps.Keys(sizes))))
	}
	return nil
}

// unpack writes the files into an empty folder, and checks their hashes. The
// zip reader gives no more of a file than the size that has been checked.
func (a *archive) unpack(ctx context.Context, dir string) error {
	for _, f := range a.Files {
		if err := a.unpackFile(ctx, f, filepath.Join(dir, filepath.FromSlash(f.Name))); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return nil
}

func (a *archive) unpackFile(ctx context.Context, want File, path string) error {
	r, err := a.Open(dataPrefix + want.Name)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err = createFile(path, func(w io.Writer) error {
		got, err := copyFile(ctx, want.Name, w, r)
		_, garbled := errors.AsType[flate.CorruptInputError](err)
		if err == nil && got != want || garbled || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("it has changed since the backup was made; use another copy")
		}
		return err
	})
	return cmp.Or(err, datadir.Sync(filepath.Dir(path)))
}

// createFile makes a new private file, and returns once its contents are on disk.
func createFile(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(fill(f), f.Sync(), f.Close())
}

// copyFile describes what it copied. It stops when ctx ends.
func copyFile(ctx context.Context, name string, w io.Writer, r io.Reader) (File, error) {
	f, sum := File{Name: name}, sha256.New()
	for ctx.Err() == nil {
		n, err := io.CopyN(io.MultiWriter(w, sum), r, 4<<20)
		f.Size += n
		if errors.Is(err, io.EOF) {
			f.Hash = fmt.Sprintf("sha256:%x", sum.Sum(nil))
			return f, nil
		} else if err != nil {
			return f, err
		}
	}
	return f, ctx.Err()
}
