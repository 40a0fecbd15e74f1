package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/testsuite"
)

var someStamp = stamp{"v1.1.0-rc.1", "0123456789abcdef", time.Date(2026, 10, 4, 10, 0, 0, 0, time.UTC)}

// pack wants the same bytes twice.
func pack(t *testing.T, goos string, packer func(*contents) (file, error)) file {
	c := &contents{platform: platform{goos, "arm64"}, stamp: someStamp, program: []byte("odd"), manual: []file{{name: "docs/guides/a.md"}}}
	first, err := packer(c)
	if second, _ := packer(c); err != nil || !bytes.Equal(first.data, second.data) {
		t.Fatalf("%s is not made the same way twice (%v)", first.name, err)
	}
	return first
}

func TestWindowsGetsAZipFile(t *testing.T) {
	f := pack(t, "windows", archive)
	r, err := zip.NewReader(bytes.NewReader(f.data), int64(len(f.data)))
	if err != nil {
		t.Fatal(err)
	}
	if data, err := fs.ReadFile(r, "cookwala_1.1.0-rc.1_windows_arm64/cookwala.exe"); string(data) != "odd" || !strings.HasSuffix(f.name, ".zip") {
		t.Errorf("%s has the program as %q (%v)", f.name, data, err)
	}
}

func TestDpkgReadsThePackage(t *testing.T) {
	if _, err := exec.LookPath("dpkg-deb"); err != nil {
		testsuite.Lacks(t, "dpkg-deb")
	}
	f := pack(t, "linux", deb)
	path := filepath.Join(t.TempDir(), f.name)
	if err := os.WriteFile(path, f.data, 0o600); err != nil {
		t.Fatal(err)
	}
	for action, wants := range map[string][]string{
		"--info":     {"Version: 1.1.0~rc.1\n", "Architecture: arm64\n", "conffiles", "postinst"},
		"--contents": {"./usr/bin/cookwala\n", "./usr/share/doc/cookwala/docs/guides/\n", ".config/cookwala -> /etc/cookwala\n"},
	} {
		out, err := exec.CommandContext(t.Context(), "dpkg-deb", action, path).CombinedOutput()
		for _, want := range wants {
			if err != nil || !strings.Contains(string(out), want) {
				t.Errorf("dpkg-deb %s has no %q (%v):\n%s", action, want, err, out)
			}
		}
	}
}

// A Go program that panics exits with 2, as ours does for a wrong flag.
func TestTheServiceRestartsAfterAnyFailure(t *testing.T) {
	data, err := os.ReadFile("debian/cookwala.service")
	if unit := string(data); err != nil || strings.Contains(unit, "RestartPreventExitStatus") || !strings.Contains(unit, "\nRestart=on-failure\nRestartSec=5\n") {
		t.Errorf("the unit is (%v):\n%s", err, unit)
	}
}

func TestOnlyWhatWasTaggedHasTheTagsName(t *testing.T) {
	for _, c := range []struct {
		latest, here string
		dirty        bool
		want         string
	}{
		{"v1.0.0", "other\nv1.0.0", false, "v1.0.0"},
		{"v1.0.0", "v1.0.0", true, "v1.0.0+20261004100000.0123456789ab.dirty"},
		{"v1.0.0", "", false, "v1.0.0+20261004100000.0123456789ab"},
		{"", "", false, "v0.0.0+20261004100000.0123456789ab"},
	} {
		if got := describe(c.latest, c.here, c.dirty, someStamp); got != c.want || !versionForm.MatchString(got) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestEveryModuleNeedsALicence(t *testing.T) {
	root := t.TempDir()
	line := "a.example/m v1.0.0\t" + root + "\t" + root + "\n"
	if _, err := noticesOf(line); err == nil {
		t.Error("a module with no licence is passed on")
	}
	if err := os.WriteFile(filepath.Join(root, "LICENSE.md"), []byte("terms"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := noticesOf(line + line); strings.Count(string(text), "a.example/m v1.0.0: LICENSE.md\n\nterms") != 1 {
		t.Errorf("the notices are %q (%v)", text, err)
	}
}
