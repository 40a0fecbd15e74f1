package link

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"

	"github.com/cookwala/cookwala/internal/plaintext/pemfile"
)

// An Endpoint is a way to a broker.
type Endpoint struct {
	// Name is for messages, and holds no secret.
	Name               string
	Dial               func(context.Context) (net.Conn, error)
	Username, Password string
}

// At is the broker at an mqtt:// or mqtts:// address. With a caFile, only the
// authorities in it are trusted.
func At(address, caFile string) (Endpoint, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "mqtt" && u.Scheme != "mqtts" || u.Path != "" && u.Path != "/" || u.RawQuery != "":
		return Endpoint{}, errors.New("a broker's address is mqtt://USER@HOST:PORT, or mqtts:// for TLS")
	case caFile != "" && u.Scheme == "mqtt":
		return Endpoint{}, errors.New("a certificate authority is of use only with mqtts://")
	}
	if _, given := u.User.Password(); given {
		return Endpoint{}, errors.New("a broker's password goes in an environment variable, not in its address")
	}
	dial, port := new(net.Dialer).DialContext, "1883"
	if u.Scheme == "mqtts" {
		config := new(tls.Config)
		if caFile != "" {
			if config.RootCAs, err = pemfile.Pool(caFile); err != nil {
				return Endpoint{}, err
			}
		}
		dial, port = (&tls.Dialer{Config: config}).DialContext, "8883"
	}
	host := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	return Endpoint{
		Name: u.Scheme + "://" + host, Username: u.User.Username(),
		Dial: func(ctx context.Context) (net.Conn, error) { return dial(ctx, "tcp", host) },
	}, nil
}
