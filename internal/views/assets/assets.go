// Package assets has the style sheets and scripts that the console and the static
// site share. They are apart from the views, so that the WebAssembly module has none.
package assets

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
)

//go:embed css js favicon.svg
var shared embed.FS

// An Asset is a file, and a version that changes when it does.
type Asset struct {
	Data    []byte
	Version string
}

// Of returns the asset with these contents.
func Of(data []byte) Asset {
	sum := sha256.Sum256(data)
	return Asset{data, fmt.Sprintf("%x", sum[:6])}
}

// A Set has assets by their base names.
type Set map[string]Asset

// With returns the shared files and those of own. The style sheets are joined
// into console.css: base.css, then css, then the others by name.
func With(own fs.FS, css string) Set {
	set, sheets := Set{}, map[string][]byte{}
	for _, files := range []fs.FS{shared, own} {
		_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error { // embedded files cannot fail
			switch data, _ := fs.ReadFile(files, name); {
			case entry.IsDir():
			case entry.Name() == "base.css":
				css = string(data) + css
			case path.Ext(name) == ".css":
				sheets[entry.Name()] = data
			default:
				set[entry.Name()] = Of(data)
			}
			return nil
		})
	}
	joined := []byte(css)
	for _, name := range slices.Sorted(maps.Keys(sheets)) {
		joined = append(joined, sheets[name]...)
	}
	set["console.css"] = Of(joined)
	return set
}

// Address is that of an asset from the root of its site, with its version.
func (s Set) Address(name string) (string, error) {
	a, ok := s[name]
	if !ok {
		return "", fmt.Errorf("no static file is called %q", name)
	}
	return "static/" + name + "?v=" + a.Version, nil
}
