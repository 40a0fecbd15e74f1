package upkeep

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

const keyRemedy = "put " + datadir.HubKey + " back from a backup, which is a zip file that has it under " + dataPrefix

func (x *exam) key() {
	const check = "key"
	path := filepath.Join(x.dir, datadir.HubKey)
	if !exists(path) {
		return // whether that matters depends on there being records
	}
	// The ledgers can be checked even against a key that the hub would refuse to use.
	if data, err := os.ReadFile(path); err == nil {
		if doc, err := document.Parse(path, data); err == nil {
			x.hubKey, _ = trust.DecodeKeyring(doc) // ReadSigner says what is wrong
		}
	}
	signer, err := trust.ReadSigner(path)
	if p, ok := errors.AsType[*document.Problem](err); ok {
		remedy := keyRemedy
		if x.hubKey != nil {
			remedy = cmp.Or(p.Suggestion, remedy)
		}
		x.find(check, Failure, remedy, "%s: %s", datadir.HubKey, p.Message)
		return
	} else if err != nil {
		x.find(check, Failure, "run this as the user that the hub runs as", "%v", err)
		return
	}

	const replace = "trust it for ledgers, so that what it signed still counts; then move it away and run: cookwala key new -o "
	switch err := canSign(signer, x.now); {
	case signer.Record().IsTestKey():
		x.find(check, Failure, "move it away and run: cookwala key new -o "+path, "the hub's key is a published test key, so anyone can sign as the hub")
	case err != nil:
		x.find(check, Failure, "check the clock; if that is right, "+replace+path, "the hub's key cannot sign now: %v", err)
	default:
		x.pass(check, "the hub signs as %s", signer)
	}
}

func canSign(signer *trust.Signer, now time.Time) error {
	doc, err := document.Of("", map[string]string{"kind": "Probe"})
	if err != nil {
		return err
	}
	if doc, err = signer.Sign(doc, now); err != nil {
		return err
	}
	if reason := (trust.Keyring{signer.Record()}).Verify(doc, ""); reason != trust.OK {
		return errors.New(reason.Explain())
	}
	return nil
}

func (x *exam) trustList() {
	const check = "trust"
	var err error
	if x.trusted, err = keylist.Load(x.dir); err != nil {
		x.find(check, Failure, "mend it, or put it back from a backup; a hub does not start on it", "%v", err)
		return
	}
	before := len(x.Findings)
	for _, r := range x.trusted {
		remedy := "run 'cookwala key untrust' on it"
		switch err := r.Check(); {
		case len(r.Purposes()) == 0:
		case r.IsTestKey():
			x.find(check, Failure, "unless this is a test bench, "+remedy, "%s is a published test key, so anyone can sign with it", r.Kid)
		case err != nil:
			x.find(check, Warning, remedy+", and trust a sound record", "%s verifies nothing: %v", r.Kid, err)
		}
	}
	if len(x.Findings) == before {
		x.pass(check, "keys on the trust list: %d", len(x.trusted))
	}
}
