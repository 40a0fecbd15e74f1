package vault

import (
	"bytes"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/cookwala/cookwala/internal/datadir"
)

const keySize = 32

// ErrLocked is wrapped by the error for a master key that is missing,
// unreadable or another vault's. The records themselves may be sound.
var ErrLocked = errors.New("the household's records are locked")

var errNoKey = errors.New("not a master key, which is 64 hexadecimal digits")

// A master is the key that wraps all the others.
type master []byte

func randomKey() []byte {
	key := make([]byte, keySize)
	rand.Read(key)
	return key
}

func readMaster(path string) (master, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, 1<<10))
	if err != nil {
		return nil, err
	}
	// It may have been typed back in from paper, in groups, with any editor.
	digits := bytes.Join(bytes.Fields(bytes.TrimPrefix(text, []byte("\ufeff"))), nil)
	key, err := hex.AppendDecode(nil, digits)
	if err != nil || len(key) != keySize {
		return nil, fmt.Errorf("%s is %w", path, errNoKey)
	}
	return key, nil
}

// readOrMakeMaster never replaces a file, which may be another vault's key too.
func readOrMakeMaster(path string) (master, error) {
	m, err := readMaster(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s is a link to a file that is not there", path)
	}
	m = randomKey()
	return m, datadir.WriteFile(path, fmt.Appendf(nil, "%x\n", []byte(m)), 0o600)
}

// derive gives each vault, by its id, its own key for each purpose.
func (m master) derive(id []byte, purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, m, id, "cookwala household "+purpose, keySize) // fails only for other sizes
	return key
}
