package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// A file is a symbolic link if it has a target.
type file struct {
	name, target string
	data         []byte
	// mode is 0644 if it is left out.
	mode fs.FileMode
}

func (f file) permissions() fs.FileMode { return cmp.Or(f.mode, 0o644) }

func under(dir string, files []file) []file {
	files = slices.Clone(files)
	for i := range files {
		files[i].name = dir + "/" + files[i].name
	}
	return files
}

// archive packs one folder, as the platform's users expect it.
func archive(c *contents) (file, error) {
	name := fmt.Sprintf("cookwala_%s_%s_%s", c.number(), c.os, c.arch)
	program, pack, extension := "cookwala", tarball, ".tar.gz"
	if c.os == "windows" {
		program, pack, extension = "cookwala.exe", zipFile, ".zip"
	}
	data, err := pack(under(name, append([]file{
		{name: program, data: c.program, mode: 0o755},
		{name: "LICENSE", data: c.licence},
		{name: "NOTICES", data: c.notices},
		{name: "completions/cookwala.bash", data: c.bash.Bytes()},
		{name: "completions/_cookwala", data: c.zsh.Bytes()},
		{name: "completions/cookwala.fish", data: c.fish.Bytes()},
		{name: "completions/cookwala.ps1", data: c.powerShell.Bytes()},
	}, c.manual...)), c.time)
	return file{name: name + extension, data: data}, err
}

// tarball gives everything to root, and lists each folder before its files, as dpkg needs.
func tarball(files []file, at time.Time) ([]byte, error) {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	w := tar.NewWriter(zipper)
	var err error
	write := func(h tar.Header, data []byte) {
		h.ModTime, h.Uname, h.Gname, h.Format, h.Size = at, "root", "root", tar.FormatGNU, int64(len(data))
		if err == nil {
			err = w.WriteHeader(&h)
		}
		if err == nil {
			_, err = w.Write(data)
		}
	}
	listed := map[string]bool{}
	for _, f := range files {
		var dir string
		for part := range strings.SplitAfterSeq(f.name, "/") {
			if dir += part; strings.HasSuffix(part, "/") && !listed[dir] {
				write(tar.Header{Typeflag: tar.TypeDir, Name: dir, Mode: 0o755}, nil)
				listed[dir] = true
			}
		}
		if f.target != "" {
			write(tar.Header{Typeflag: tar.TypeSymlink, Name: f.name, Linkname: f.target, Mode: 0o777}, nil)
		} else {
			write(tar.Header{Typeflag: tar.TypeReg, Name: f.name, Mode: int64(f.permissions())}, f.data)
		}
	}
	err = errors.Join(err, w.Close(), zipper.Close())
	return out.Bytes(), err
}

func zipFile(files []file, at time.Time) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		h := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: at}
		h.SetMode(f.permissions())
		member, err := w.CreateHeader(h)
		if err == nil {
			_, err = member.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
