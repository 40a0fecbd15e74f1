package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type goPackage struct {
	ImportPath, Dir     string
	GoFiles, EmbedFiles []string
	Module              goModule
}

type goModule struct {
	Path, Version, Dir string
	Main               bool
}

// listPackages has those of the program that are not the standard library's, in order.
func listPackages() (packages []goPackage, _ error) {
	out, err := goTool("list", "-deps", "-json=ImportPath,Dir,GoFiles,EmbedFiles,Module", program)
	if err != nil {
		return nil, err
	}
	for list := json.NewDecoder(bytes.NewReader(out)); list.More(); {
		var p goPackage
		if err := list.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module.Path != "" {
			packages = append(packages, p)
		}
	}
	slices.SortFunc(packages, func(a, b goPackage) int { return cmp.Compare(a.ImportPath, b.ImportPath) })
	return packages, nil
}

// hashSources takes our own packages by their files, and others by their versions.
func hashSources(packages []goPackage) (string, error) {
	h := sha256.New()
	fmt.Fprintln(h, buildFlags)
	for _, p := range packages {
		if fmt.Fprintln(h, p.ImportPath, p.Module.Version); !p.Module.Main {
			continue
		}
		for i, name := range slices.Concat(p.GoFiles, p.EmbedFiles) {
			data, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return "", err
			}
			fmt.Fprintln(h, name)
			if data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); i < len(p.GoFiles) {
				writeTokens(h, data)
			} else {
				fmt.Fprintf(h, "%q\n", data)
			}
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)), nil
}

// writeTokens leaves out spacing and comments, directives apart, so that
// rewording one does not add megabytes to the history.
func writeTokens(w io.Writer, source []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind != token.COMMENT || strings.HasPrefix(text, "//go:") {
			fmt.Fprintf(w, "%s %q\n", kind, text)
		}
	}
}
