// Package datadirtest keeps tests away from the developer's own data folder and settings.
package datadirtest

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var setting = regexp.MustCompile(`^COOKWALA_(HOUSEHOLD_KEY|DATABASE|CA|HUB|(HUB|CATALOG_MIRROR|LEDGER_WITNESS|\w+_SERVE)_\w+)$`)

// Hide points this process, and those that it starts, at a data folder that has
// not been made, and at no config file. It is for TestMain, and returns what clears up.
func Hide() (remove func()) {
	dir, err := os.MkdirTemp("", "cookwala-data")
	if err == nil {
		err = os.Setenv("COOKWALA_DATA", filepath.Join(dir, "data"))
	}
	if err == nil {
		err = os.Setenv("COOKWALA_CONFIG", os.DevNull)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); setting.MatchString(name) {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	if err != nil {
		panic(err)
	}
	return func() { _ = os.RemoveAll(dir) } // it is only a temporary folder
}
