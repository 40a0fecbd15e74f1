// Release builds the archives and Debian packages of a release, with their
// checksums. Run it in the repository's root:
//
//	go run ./tools/release
//
// The same sources, version and Go toolchain give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var targets = []string{"linux/amd64", "linux/arm64", "darwin/arm64", "darwin/amd64", "windows/amd64"}

func main() {
	out := flag.String("o", "dist", "write to this `folder`")
	version := flag.String("version", "", "the `version`, such as v1.0.0 (default: from git's tags)")
	chosen := flag.String("targets", strings.Join(targets, ","), "build only for these `platforms`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := release(*out, *version, strings.Split(*chosen, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(out, version string, chosen []string) error {
	if _, err := os.Stat(mainPackage); err != nil {
		return errors.New("run this in the repository's root")
	}
	for _, target := range chosen {
		if !slices.Contains(targets, target) {
			return fmt.Errorf("there is no target %q; choose from %s", target, strings.Join(targets, ","))
		}
	}
	s, err := readStamp(version)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil { //nolint:gosec // a release is public
		return err
	}
	var sums []byte
	write := func(f file) error {
		path := filepath.Join(out, f.name)
		fmt.Println(path)
		return os.WriteFile(path, f.data, 0o644) //nolint:gosec // a release is public
	}
	for _, target := range chosen {
		fmt.Fprintln(os.Stderr, "Building", s.version, "for", target)
		goos, arch, _ := strings.Cut(target, "/")
		c, err := gather(platform{goos, arch}, s)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		packs := []func(*contents) (file, error){archive}
		if goos == "linux" {
			packs = append(packs, deb)
		}
		for _, pack := range packs {
			f, err := pack(c)
			if err == nil {
				err = write(f)
			}
			if err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(f.data), f.name)
		}
	}
	return write(file{name: "SHA256SUMS", data: sums})
}
