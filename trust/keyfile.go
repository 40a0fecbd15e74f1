package trust

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/cookwala/cookwala/document"
)

// privateMember is what a private key file adds to the key's record.
const privateMember = "privateKey"

// unix is whether a file's mode says who can read it and a folder can be synced.
const unix = runtime.GOOS != "windows"

// ReadSigner reads a file that [Signer.WriteFile] wrote. It refuses one that
// anyone but its owner has access to.
func ReadSigner(path string) (*Signer, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	doc, err := document.Read(path, f)
	if err != nil {
		return nil, err
	}
	refuse := func(message, suggestion string) error {
		return &document.Problem{File: path, Severity: document.SeverityError, Message: message, Suggestion: suggestion}
	}
	secret := doc.At("/" + privateMember)
	switch mode := info.Mode().Perm(); {
	case secret == nil:
		return nil, refuse("there is no private key in this file", "give the file that 'cookwala key new -o' wrote")
	case unix && mode&0o077 != 0:
		return nil, refuse(fmt.Sprintf("other users have access to this private key: its mode is %04o", mode), "run: chmod 600 "+path)
	}

	var record KeyRecord
	if err := doc.Decode(&record); err != nil {
		return nil, err
	}
	delete(record.Extensions, privateMember)
	key, err := parsePrivate(record.Alg, decode(text(secret)))
	const restore = "restore the file from a backup"
	switch {
	case err != nil:
		return nil, refuse(err.Error(), restore)
	case encode(key.public().bytes()) != record.PublicKey || record.Kid == "" || !record.kidFits():
		return nil, refuse("the private key does not go with the file's publicKey and kid", restore)
	}
	return &Signer{record, key}, nil
}

// WriteFile saves the key for its owner's eyes alone, and returns once it is
// on disk. If path exists, it is left alone and the error is [fs.ErrExist].
func (s *Signer) WriteFile(path string) error {
	secret, err := s.key.secret()
	if err != nil {
		return err
	}
	record, err := document.Of(path, s.record)
	if err != nil {
		return err
	}
	file, err := record.Edit(map[string]document.Raw{"/" + privateMember: raw(encode(secret))})
	if err != nil {
		return err
	}
	if err := create(path, file.Bytes()); err != nil || !unix {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// create links a finished file into place, so that a crash leaves no half of a
// key, and, unlike a rename, fails if there is a file already.
func create(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return &fs.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}
	}
	defer os.Remove(f.Name())
	if err := fill(f, data); err != nil {
		return err
	}
	if os.Link(f.Name(), path) == nil {
		return nil
	}
	// Either the file exists, which this reports, or the file system has no links.
	if f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	if err := fill(f, data); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func fill(f *os.File, data []byte) error {
	_, err := f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}
