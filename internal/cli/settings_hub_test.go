package cli

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// serveTLS runs a hub with these settings on a free port, which it then writes into the file.
func (r *remoteRig) serveTLS(hubSettings string) {
	text := "data: kitchen\nclient: {token: a-token-that-is-long-enough}\nhub:\n  token: a-token-that-is-long-enough\n" + hubSettings
	r.configure(text)
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	banner, stdout := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stdout.Close()
		Run(ctx, []string{"hub", "--port", "0"}, nil, stdout, r.Output())
	}()
	r.Cleanup(func() { cancel(); <-ended })
	line, _ := bufio.NewReader(banner).ReadString('\n')
	banner.Close()
	port := regexp.MustCompile(`https://[^:]+:(\d+)`).FindStringSubmatch(line)
	if port == nil {
		r.Fatalf("the hub did not start: %q", line)
	}
	r.configure(text + "  port: " + port[1])
	r.url = "https://127.0.0.1:" + port[1]
}

func TestCommandsReachTheirOwnHubOverTLS(t *testing.T) {
	t.Run("lan", func(t *testing.T) {
		r := newSettingsRig(t)
		r.serveTLS("  lan: yes\n  bind: 127.0.0.1\n")
		r.run(0, "stop", "^Sending the stop to "+r.url, "^Nothing is running")
		r.run(0, "status")
		r.run(1, "status --hub HTTPS"+r.url[len("https"):], "Give the certificate") // to us, another hub
	})
	t.Run("a certificate for another name", func(t *testing.T) {
		r := newSettingsRig(t)
		r.check(os.Mkdir("etc", 0o700))
		writeCertificate(r, "*.kitchen.example")
		r.serveTLS("  tls-cert: hub.crt\n  tls-key: hub.pem\n")
		r.run(0, "stop", "^Sending the stop to "+r.url, "^Nothing is running")
		r.run(0, "status")
	})
}

func writeCertificate(r *remoteRig, name string) {
	public, private, err := ed25519.GenerateKey(nil)
	r.check(err)
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	r.check(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	r.check(err)
	r.check(os.WriteFile("etc/hub.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	r.check(os.WriteFile("etc/hub.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
}

// Nothing is sent here, so a wrong address is never called.
func TestWhereAStopWouldGo(t *testing.T) {
	r := newSettingsRig(t)
	r.check(os.MkdirAll("etc/k", 0o700))
	r.check(os.WriteFile("etc/k/lan.crt", nil, 0o600))
	const lan = "data: k\nclient: {token: t}\nhub: {port: 81, lan: true}"
	for _, c := range []struct{ file, variable, flag, want string }{
		{lan, "", "", "https://127.0.0.1:81 etc/k/lan.crt t"},
		{lan, "", "https://127.0.0.1:81/", "https://127.0.0.1:81/ etc/k/lan.crt t"},
		{lan, "", "https://other.example:81", "https://other.example:81  "},
		{lan, "", "http://127.0.0.1:81", "http://127.0.0.1:81  "},
		{lan, "off", "", "http://127.0.0.1:81  t"},
		{"data: k", "1", "", "https://127.0.0.1:7878 etc/k/lan.crt "},
		{"data: unused", "1", "", "https://127.0.0.1:7878  "},
		{"data: k\nclient: {ca: mine.pem}", "1", "", "https://127.0.0.1:7878 etc/mine.pem "},
		{"data: k\nclient: {hub: 'https://other.example', token: t}", "1", "", "https://other.example  t"},
		{"data: k\nhub: {tls-cert: k/lan.crt}", "", "", "https://127.0.0.1:7878 etc/k/lan.crt "},
		{"hub: {bind: 192.0.2.1}", "", "", "http://192.0.2.1:7878  "},
		{"hub: {bind: '[::1]'}", "", "", "http://[::1]:7878  "},
		{"hub: {bind: 0.0.0.0}", "", "", "http://127.0.0.1:7878  "},
		{"hub: {bind: two words}", "", "", "http://127.0.0.1:7878  "},
		{"hub:\n  port: 81\n\tspeed: 1", "", "", "http://127.0.0.1:81  "},
	} {
		t.Setenv("COOKWALA_HUB_LAN", c.variable)
		file, _ := readSettings(r.configure(c.file))
		f := remoteFlags{hub: c.flag}
		f.settle(file)
		if got := f.address() + " " + filepath.ToSlash(f.usualCA) + " " + f.secret(); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
