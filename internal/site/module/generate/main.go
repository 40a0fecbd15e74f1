// Command generate builds cmd/wasm into the current folder, unless the module
// there was built from the same sources. The toolchain does not count as one,
// so another release of Go does not make the committed module stale.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const (
	program  = "github.com/cookwala/cookwala/cmd/wasm"
	hashFile = "sources.sha256"
)

var buildFlags = []string{"-trimpath", "-buildvcs=false", "-ldflags=-s -w"}

func main() {
	if err := generate(); err != nil {
		fmt.Fprintln(os.Stderr, "building the WebAssembly module:", err)
		os.Exit(1)
	}
}

func generate() error {
	packages, err := listPackages()
	if err != nil {
		return err
	}
	hash, err := hashSources(packages)
	if err != nil {
		return err
	}
	missing := func(name string) bool {
		_, err := os.Stat(name)
		return err != nil
	}
	was, _ := os.ReadFile(hashFile) // without it, the module is built
	if string(bytes.TrimSpace(was)) == hash && !slices.ContainsFunc([]string{"cookwala.wasm.gz", "wasm_exec.js", "NOTICES.txt"}, missing) {
		return nil
	}

	module, err := build()
	if err != nil {
		return err
	}
	out, err := goTool("env", "GOROOT")
	if err != nil {
		return err
	}
	goRoot := string(bytes.TrimSpace(out))
	script, err := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	licences, err := notices(goRoot, packages)
	if err != nil {
		return err
	}
	err = errors.Join(os.WriteFile("cookwala.wasm.gz", module, 0o644), os.WriteFile("wasm_exec.js", script, 0o644), os.WriteFile("NOTICES.txt", licences, 0o644))
	if err != nil {
		return err
	}
	return os.WriteFile(hashFile, []byte(hash+"\n"), 0o644)
}

func goTool(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), os.Stderr
	return cmd.Output()
}

// build returns the module, gzipped.
func build() ([]byte, error) {
	dir, err := os.MkdirTemp("", "cookwala-wasm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "cookwala.wasm")
	if _, err := goTool(slices.Concat([]string{"build", "-o", path}, buildFlags, []string{program})...); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, err = w.Write(module)
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}

func notices(goRoot string, packages []goPackage) ([]byte, error) {
	text := []byte("cookwala.wasm.gz is Cookwala's, under the Apache License 2.0, and includes the software below.\nwasm_exec.js is Go's.\n")
	modules := []goModule{{Path: "Go", Dir: goRoot}}
	for _, p := range packages {
		if !p.Module.Main && !slices.Contains(modules, p.Module) {
			modules = append(modules, p.Module)
		}
	}
	for _, m := range modules {
		found, _ := filepath.Glob(filepath.Join(m.Dir, "L[Ii][Cc][Ee][Nn][Ss][Ee]*"))
		if found == nil {
			return nil, fmt.Errorf("%s has no licence file in %s", m.Path, m.Dir)
		}
		licence, err := os.ReadFile(found[0])
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n== %s ==\n\n%s", m.Path, licence)
	}
	return text, nil
}
