// Package datadirtest keeps tests away from the developer's own data folder.
package datadirtest

import (
	"errors"
	"os"
	"path/filepath"
)

// Hide points this process, and those that it starts, at a data folder that has
// not been made. It is for TestMain, and returns what clears up.
func Hide() (remove func()) {
	dir, err := os.MkdirTemp("", "cookwala-data")
	if err == nil {
		err = os.Setenv("COOKWALA_DATA", filepath.Join(dir, "data"))
	}
	if err == nil {
		err = errors.Join(os.Unsetenv("COOKWALA_HOUSEHOLD_KEY"), os.Unsetenv("COOKWALA_DATABASE"))
	}
	if err != nil {
		panic(err)
	}
	return func() { _ = os.RemoveAll(dir) } // it is only a temporary folder
}
