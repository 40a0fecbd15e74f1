// Package datadir names the files of a data folder, and writes files so that a
// crash leaves either the old contents or the new.
package datadir

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// The files of a data folder.
const (
	Database  = "hub.db"
	HubKey    = "hub.key"
	TrustList = "trust.json"
	// Rescue is a food rescue program's database. It needs no hub beside it.
	Rescue = "rescue.db"
	// RescueKey signs that program's audit ledger, and seals its access tokens.
	RescueKey = "rescue.key"
	// Node is the database of a catalog, a registry, an exchange or a provider, and NodeKey what it signs with.
	Node    = "node.db"
	NodeKey = "node.key"
	// LANCertificate and LANKey are for HTTPS on the home network.
	LANCertificate = "lan.crt"
	LANKey         = "lan.key"
	// HouseholdSlots has the key of each household record, wrapped by the master
	// key. That is HouseholdKey unless it is kept elsewhere.
	HouseholdSlots = "household.slots"
	HouseholdKey   = "household.key"
	// ExportKey keys the ids that stand for those of logs in open data.
	ExportKey = "export.key"
	// AsidePrefix begins the name of a subfolder with what a restore replaced.
	AsidePrefix = "replaced-"
	// Stage is where a backup is unpacked and checked, so that renames can bring
	// it into place even if the folder is a disk of its own.
	Stage = ".restoring"
	// Lock is held by the one server that may run on the folder.
	Lock = "hub.lock"
)

// Default is COOKWALA_DATA, or else the platform's usual place for a program's data.
func Default() string {
	if dir := os.Getenv("COOKWALA_DATA"); dir != "" {
		return FromHome(dir)
	}
	base := os.Getenv("XDG_DATA_HOME")
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		base, _ = os.UserConfigDir()
	} else if home, err := os.UserHomeDir(); err == nil {
		base = cmp.Or(base, filepath.Join(home, ".local", "share"))
	}
	if base == "" {
		return "cookwala-data"
	}
	return filepath.Join(base, "cookwala")
}

// FromHome expands a leading ~, for a path that no shell has seen.
func FromHome(path string) string {
	if first, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// MasterKey is the path of the household's master key: the one named, or else
// COOKWALA_HOUSEHOLD_KEY, or else the one in the data folder.
func MasterKey(dir, named string) string {
	return cmp.Or(named, FromHome(os.Getenv("COOKWALA_HOUSEHOLD_KEY")), filepath.Join(dir, HouseholdKey))
}

// WriteFile replaces the file at path, and returns once that is on disk.
func WriteFile(path string, data []byte, perm os.FileMode) error {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err := errors.Join(err, f.Chmod(perm), f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	return Sync(filepath.Dir(path))
}

// Sync puts a folder's list of files on disk. Windows has no such call.
func Sync(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
