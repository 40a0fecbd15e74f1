package cli

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/qr"
)

// greet tells whoever started the hub how to get in. A code goes to standard
// output only, never to the log.
func (e *env) greet(ctx context.Context, f *hubFlags, d *door, gate *access.Gate) error {
	on := "a simulated kitchen"
	if f.wirings != nil {
		on = "the hardware of " + document.Printable(strings.Join(f.wirings, " and "))
	}
	fmt.Fprintf(e.stdout, "The hub is at %s, on %s.\nOpen that address in a browser for the console.\n", d.urls[0], on)
	if len(d.urls) > 1 {
		fmt.Fprintf(e.stdout, "It is also at %s.\n", document.Printable(strings.Join(d.urls[1:], ", ")))
	}
	if !f.pairs() {
		if !gate.Open(ctx) {
			fmt.Fprintln(e.stdout, "It asks for a token. To sign in with a short code instead, start it with --pair.")
		}
		return nil
	}
	code, err := gate.Invite(ctx, access.Caller{}, access.Operator, access.Owner)
	if err != nil {
		return err
	}
	if f.lan {
		if err := e.showToPhones(f, d, code); err != nil {
			return err
		}
	}
	fmt.Fprintf(e.stdout, "\nPairing code: %s\nIt signs in one device as operator, within %.0f minutes. That device can pair others, under More.\n", code.Text(), access.CodeLife.Minutes())
	if !gate.Usable(ctx) {
		fmt.Fprintln(e.stdout, "From the first pairing on, a hub on this data folder always asks for a token, on this machine too.")
	}
	return nil
}

func (e *env) showToPhones(f *hubFlags, d *door, code access.Code) error {
	if first, _ := url.Parse(d.urls[0]); access.IsLoopback(first.Host) {
		fmt.Fprintln(e.stdout, "No phone can reach that address. Check the network, and any --bind.")
	}
	fmt.Fprintln(e.stdout)
	if f.certFile == "" {
		fmt.Fprintln(e.stdout, "The hub made its own certificate, so each browser warns of it. Go on only if the fingerprint is the same.")
	}
	fmt.Fprintf(e.stdout, "SHA-256 fingerprint: %s\n\n", d.fingerprint)

	picture, err := qr.New(console.PairingLink(d.urls[0], code))
	if err != nil {
		return err
	}
	for _, line := range picture.Lines() {
		if e.stdoutIsTerminal() {
			line = "\x1b[97;40m" + line + "\x1b[0m" // white on black, whatever the theme
		}
		fmt.Fprintln(e.stdout, line)
	}
	fmt.Fprintln(e.stdout, "Scan this with a phone's camera, or open the address and type the code.")
	return nil
}
