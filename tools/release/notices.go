package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^([\w-]+-)?(licen[cs]e|copying|copyright|notice|patents)([._-].*)?$`)

// notices returns the licences of Go and of every module that is linked for p.
func notices(p platform) ([]byte, error) {
	list, err := p.goCommand("list", "-deps", "-f", `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{"\t"}}{{$.Dir}}{{end}}{{end}}`, mainPackage)
	if err != nil {
		return nil, err
	}
	goroot, err := p.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	root := strings.TrimSpace(string(goroot))
	return noticesOf(fmt.Sprintf("%sGo\t%s\t%[2]s\n", list, root))
}

// noticesOf takes a line for each package: its module, the module's folder and its own.
func noticesOf(packages string) ([]byte, error) {
	roots, folders := map[string]string{}, map[string][]string{}
	for line := range strings.Lines(packages) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(fields) != 3 {
			continue
		}
		module, root := fields[0], fields[1]
		roots[module] = root
		// Code that a module took from another has its licence beside it.
		for dir := fields[2]; len(dir) >= len(root); dir = filepath.Dir(dir) {
			folders[module] = append(folders[module], dir)
		}
	}
	text := []byte("Cookwala is built with the following software, each under its own terms.\n")
	for _, module := range slices.Sorted(maps.Keys(roots)) {
		before := len(text)
		slices.Sort(folders[module])
		for _, dir := range slices.Compact(folders[module]) {
			entries, err := os.ReadDir(dir)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
					continue
				}
				path := filepath.Join(dir, entry.Name())
				terms, err := os.ReadFile(path)
				if err != nil {
					return nil, err
				}
				text = fmt.Appendf(text, "\n======== %s: %s\n\n%s", module, filepath.ToSlash(path[len(roots[module])+1:]), terms)
			}
		}
		if len(text) == before {
			return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be passed on", module, roots[module])
		}
	}
	return text, nil
}
