package main

import (
	"crypto/md5" //nolint:gosec // the digest that dpkg --verify knows
	"embed"
	"errors"
	"fmt"
	"strings"
)

//go:embed debian
var debian embed.FS

const conffile = "etc/cookwala/config.yaml"

// deb packs the program with a service that runs a hub.
func deb(c *contents) (file, error) {
	var failures error
	read := func(name string) []byte {
		data, err := debian.ReadFile("debian/" + name)
		failures = errors.Join(failures, err)
		return data
	}
	files := append([]file{
		{name: conffile, data: read("config.yaml"), mode: 0o640},
		{name: "lib/systemd/system/cookwala.service", data: read("cookwala.service")},
		{name: "usr/bin/cookwala", data: c.program, mode: 0o755},
		{name: "usr/share/bash-completion/completions/cookwala", data: c.bash.Bytes()},
		{name: "usr/share/fish/vendor_completions.d/cookwala.fish", data: c.fish.Bytes()},
		{name: "usr/share/zsh/vendor-completions/_cookwala", data: c.zsh.Bytes()},
		{name: "usr/share/doc/cookwala/copyright", data: c.licence},
		{name: "usr/share/doc/cookwala/NOTICES", data: c.notices},
	}, under("usr/share/doc/cookwala", c.manual)...)
	var sums []byte
	kibibytes := 0
	for _, f := range files {
		if kibibytes += (len(f.data) + 1023) / 1024; f.name != conffile {
			sums = fmt.Appendf(sums, "%x  %s\n", md5.Sum(f.data), f.name) //nolint:gosec // as above
		}
	}
	// With this, any command that is run as the service's user has the service's settings.
	files = append(files, file{name: "var/lib/cookwala/.config/cookwala", target: "/etc/cookwala"})

	// To dpkg, a tilde is what makes 1.1.0~rc.1 older than 1.1.0.
	version := strings.ReplaceAll(c.number(), "-", "~")
	control, err := tarball(under(".", []file{
		{name: "control", data: fmt.Appendf(nil, "Package: cookwala\nVersion: %s\nArchitecture: %s\nInstalled-Size: %d\n%s", version, c.arch, kibibytes, read("control"))},
		{name: "conffiles", data: []byte("/" + conffile + "\n")},
		{name: "md5sums", data: sums},
		{name: "postinst", data: read("postinst"), mode: 0o755},
		{name: "prerm", data: read("prerm"), mode: 0o755},
		{name: "postrm", data: read("postrm"), mode: 0o755},
	}), c.time)
	failures = errors.Join(failures, err)
	data, err := tarball(under(".", files), c.time)

	ar := []byte("!<arch>\n")
	for _, f := range []file{{name: "debian-binary", data: []byte("2.0\n")}, {name: "control.tar.gz", data: control}, {name: "data.tar.gz", data: data}} {
		ar = fmt.Appendf(ar, "%-16s%-12d%-6d%-6d%-8s%-10d`\n%s", f.name, c.time.Unix(), 0, 0, "100644", len(f.data), f.data)
		if len(f.data)%2 == 1 {
			ar = append(ar, '\n')
		}
	}
	return file{name: fmt.Sprintf("cookwala_%s_%s.deb", c.number(), c.arch), data: ar}, errors.Join(failures, err)
}
