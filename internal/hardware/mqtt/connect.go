package mqtt

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/broker"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
)

// reconnectWithin is how long firmware commonly waits before it tries a broker again.
const reconnectWithin = 15 * time.Second

func (a *Appliance) findBroker(doc *document.Document, brokers *broker.Pool) (endpoint link.Endpoint, err error) {
	v, b := &vetting{doc: doc}, a.wiring.Broker
	secret := func(at, variable string) string {
		password := os.Getenv(variable)
		v.need(variable == "" || password != "", at+"/passwordEnv", "the environment variable %.60q is not set; put the password in it", variable)
		return password
	}
	beside := func(path string) string {
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(filepath.Dir(doc.Name()), path)
	}

	if b.URL != "" {
		endpoint, err = link.At(b.URL, beside(b.CAFile))
		v.need(err == nil, "/broker", "%v", err)
		endpoint.Password, a.leave = secret("/broker", b.PasswordEnv), func() {}
		return endpoint, v.err
	}
	var accounts []broker.Account
	for i, d := range a.devices {
		t := d.traffic()
		account := broker.Account{Username: d.Name, Password: secret(fmt.Sprint("/devices/", i), d.PasswordEnv), Receives: slices.Collect(maps.Values(t.commands))}
		for _, s := range t.sources {
			account.Publishes = append(account.Publishes, s.Topic)
		}
		for _, r := range a.relays {
			if r.device == d {
				account.Drives = append(account.Drives, r.is.Topic)
			}
		}
		accounts = append(accounts, account)
	}
	if v.err != nil {
		return endpoint, v.err
	}
	a.settled = time.Now().Add(reconnectWithin)
	endpoint, a.leave, err = brokers.Join(broker.Config{Listen: cmp.Or(b.Listen, ":1883"), CertFile: beside(b.CertFile), KeyFile: beside(b.KeyFile)}, accounts...)
	v.need(err == nil, "/broker", "%v", err)
	return endpoint, v.err
}
