package mirror

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/datadir"
)

// objects is a folder of files that are named by their hashes, and so a [follow.Keeper].
type objects string

func nameOf(hash string) string { return strings.TrimPrefix(hash, "sha256:") }

func (o objects) path(hash string) string { return filepath.Join(string(o), nameOf(hash)) }

func (o objects) Has(_ context.Context, hash string) (bool, error) {
	_, err := os.Stat(o.path(hash))
	return err == nil, unlessAbsent(err)
}

func (o objects) Get(_ context.Context, hash string) ([]byte, error) {
	data, err := os.ReadFile(o.path(hash))
	return data, unlessAbsent(err)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (o objects) Put(_ context.Context, items ...follow.Item) error {
	for _, item := range items {
		if err := datadir.WriteFile(o.path(item.Hash), item.Bytes, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (o objects) keepOnly(versions ...*version) error {
	kept := map[string]bool{}
	for _, v := range versions {
		for _, hash := range v.Files {
			kept[nameOf(hash)] = true
		}
	}
	files, err := os.ReadDir(string(o))
	for _, file := range files {
		if !kept[file.Name()] {
			err = errors.Join(err, os.Remove(o.path(file.Name())))
		}
	}
	return err
}
