package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/trust"
)

func trustList(dir string) (trust.Keyring, error) {
	path := filepath.Join(dir, datadir.TrustList)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	doc, err := document.Parse(path, data)
	if err != nil {
		return nil, err
	}
	return trust.DecodeKeyring(doc)
}
