package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

const (
	mainPackage    = "./cmd/cookwala"
	versionPackage = "github.com/cookwala/cookwala/internal/version"
)

type platform struct{ os, arch string }

// goCommand leaves the builder's own settings no say in what is built.
func (p platform) goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...) //nolint:gosec,noctx // our own arguments; Ctrl-C reaches it
	cmd.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off", "GOWORK=off",
		"GOFLAGS=-trimpath -buildvcs=false -mod=readonly")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}

// contents are what a platform's archive and package are made of.
type contents struct {
	platform
	stamp
	program, licence, notices   []byte
	bash, zsh, fish, powerShell bytes.Buffer
	manual                      []file
}

func gather(p platform, s stamp) (c *contents, err error) {
	c = &contents{platform: p, stamp: s}
	if c.program, err = compile(p, s); err != nil {
		return nil, err
	}
	if c.notices, err = notices(p); err != nil {
		return nil, err
	}
	if c.licence, err = os.ReadFile("LICENSE"); err != nil {
		return nil, err
	}
	if c.manual, err = readManual(os.DirFS(".")); err != nil {
		return nil, err
	}
	// The scripts ask the program for its commands, so its name is all that they need.
	root := &cobra.Command{Use: "cookwala"}
	return c, errors.Join(root.GenBashCompletionV2(&c.bash, true), root.GenZshCompletion(&c.zsh),
		root.GenFishCompletion(&c.fish, true), root.GenPowerShellCompletionWithDesc(&c.powerShell))
}

func compile(p platform, s stamp) ([]byte, error) {
	dir, err := os.MkdirTemp("", "cookwala-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "cookwala")
	link := fmt.Sprintf("-s -w -X %[1]s.release=%[2]s -X %[1]s.commit=%[3]s", versionPackage, s.version, s.commit)
	if _, err := p.goCommand("build", "-ldflags", link, "-o", path, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func readManual(repository fs.FS) (files []file, _ error) {
	add := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(repository, name)
		files = append(files, file{name: name, data: data})
		return err
	}
	err := errors.Join(fs.WalkDir(repository, "README.md", add), fs.WalkDir(repository, "docs", add))
	return files, err
}
