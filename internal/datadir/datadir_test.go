package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func wantMode(t *testing.T, path string, want os.FileMode) {
	t.Helper()
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != want {
		t.Errorf("%s is %v, want the mode %o (%v)", path, info, want, err)
	}
}

func TestDefault(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the places are Linux's")
	}
	for _, c := range []struct{ own, xdg, home, want string }{
		{"mine", "/x", "/h", "mine"},
		{"~/k", "/x", "/h", "/h/k"},
		{"~", "/x", "/h", "/h"},
		{"~k", "/x", "/h", "~k"},
		{"", "/x", "/h", "/x/cookwala"},
		{"", "/x", "", "/x/cookwala"},
		{"", "", "/h", "/h/.local/share/cookwala"},
		{"", "", "", "cookwala-data"},
	} {
		t.Setenv("COOKWALA_DATA", c.own)
		t.Setenv("XDG_DATA_HOME", c.xdg)
		t.Setenv("HOME", c.home)
		if got := Default(); got != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestWriteFileReplacesAndLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	path, blocked := filepath.Join(dir, "file"), filepath.Join(dir, "folder")
	if err := errors.Join(WriteFile(path, []byte("the longer one"), 0o644), WriteFile(path, []byte("new"), 0o600), os.Mkdir(blocked, 0o700)); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(path); string(text) != "new" {
		t.Errorf("the file says %q", text)
	}
	wantMode(t, path, 0o600)
	if WriteFile(blocked, nil, 0o600) == nil {
		t.Error("a file replaced a folder")
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestOneHolderAtATime(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "data")
	for range 2 {
		release, err := Hold(dir)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Hold(dir); !errors.Is(err, ErrHeld) {
			t.Errorf("a second holder gets %v", err)
		}
		if err := release(); err != nil {
			t.Fatal(err)
		}
	}
	wantMode(t, dir, 0o700)
	if _, err := Hold(filepath.Join(dir, Lock)); err == nil || errors.Is(err, ErrHeld) {
		t.Errorf("holding a file gives %v", err)
	}
}
