package cli

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/plaintext/pemfile"
	"github.com/cookwala/cookwala/internal/settings"
)

// An ownHub is how to reach the hub that this machine's settings would start.
type ownHub struct {
	address string
	// certificate is the file of the one that it shows. serverName is a name in
	// that, which an operator's certificate has in place of the address.
	certificate, serverName string
}

// ownHubOf passes over a setting that is wrong, since a stop has to go somewhere.
func ownHubOf(file *settings.File) (own ownHub) {
	setting := func(name string) string {
		return cmp.Or(os.Getenv(variableOf("hub", name)), settingIn(file, "hub", name))
	}
	path := func(section, name, variable string) string {
		return cmp.Or(datadir.FromHome(os.Getenv(variable)), file.Resolve(settingIn(file, section, name)))
	}
	scheme, host, port := "http", "127.0.0.1", "7878"
	if n, err := strconv.ParseUint(setting("port"), 0, 16); err == nil && n != 0 {
		port = strconv.FormatUint(n, 10)
	}
	at := func(host string) string {
		return (&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, port)}).String()
	}
	if bind := strings.Trim(setting("bind"), "[]"); bind != "" && !net.ParseIP(bind).IsUnspecified() && isHubAddress(at(bind)) {
		host = bind
	}
	if given := path("hub", "tls-cert", "COOKWALA_HUB_TLS_CERT"); given != "" {
		scheme, own.certificate, own.serverName = "https", given, nameIn(given)
	} else if lan, _ := strconv.ParseBool(truth(setting("lan"))); lan {
		scheme = "https"
		made := filepath.Join(cmp.Or(path("", "data", "COOKWALA_DATA"), datadir.Default()), datadir.LANCertificate)
		// A hub that has never run has none, and is better reported as not running.
		if _, err := os.Stat(made); err == nil {
			own.certificate = made
		}
	}
	own.address = at(host)
	return own
}

// nameIn returns a name or address that the first certificate of a PEM file is good for, or "".
func nameIn(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe could keep us waiting for ever
		return ""
	}
	blocks, _ := pemfile.Read(path, 1<<10) // whoever goes on to trust the file says what is wrong with it
	for block, rest := pem.Decode(blocks); block != nil; block, rest = pem.Decode(rest) {
		switch leaf, err := x509.ParseCertificate(block.Bytes); {
		case err != nil: // its key may come first
		case len(leaf.DNSNames) > 0:
			return strings.Replace(leaf.DNSNames[0], "*", "hub", 1)
		case len(leaf.IPAddresses) > 0:
			return leaf.IPAddresses[0].String()
		}
	}
	return ""
}
