package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/cookbook"
)

type hubFlags struct {
	app.HubConfig
	port                     uint16
	bind, token, origin      string
	device, recipes, presets string
	limits                   []string
	certFile, keyFile        string
	report                   string
	speed                    speedFlag
	altitude, rate           floatFlag
	lan, pair, verbose       bool
	notify                   notifyFlags
}

func newHubCommand(e *env) *cobra.Command {
	f := hubFlags{speed: 20, rate: 100}
	cmd := &cobra.Command{
		Use:   "hub",
		Short: "Serve the console and the Core API, on a simulated kitchen",
		Long: `Serve the console and the Core API on a simulated kitchen, and keep a signed
record of each run.

It needs no set-up, and prints its address. On this machine's own address it
needs no token until one has been made or given; on any other it always does. A
stop never needs one. Ctrl-C stops any run and leaves the heat off.

--lan is for phones: it makes a certificate, and prints a pairing code with its
QR code. --notify carries alerts to a phone that is locked.

The log goes to standard error, as JSON lines.`,
		Example: `  cookwala hub
  cookwala hub --lan --notify ntfy+https://ntfy.sh/TOPIC
  cookwala hub --recipes ./recipes --device robot.json --speed 1
  cookwala hub --bind 0.0.0.0 --tls-cert hub.crt --tls-key hub.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return e.hub(cmd.Context(), &f) },
	}
	flags := cmd.Flags()
	flags.Uint16Var(&f.port, "port", 7878, "the `port` to listen on; 0 picks a free one")
	flags.StringVar(&f.bind, "bind", "", "the `address` to listen on (default 127.0.0.1, or every one with --lan)")
	flags.BoolVar(&f.lan, "lan", false, "serve HTTPS on the home network, and print a code that pairs a phone")
	flags.BoolVar(&f.pair, "pair", false, "print a code that signs in one browser as operator, as --lan does")
	f.notify.addTo(cmd)
	dataFlag(cmd, &f.Data)
	flags.StringVar(&f.device, "device", cookbook.DefaultDevice, "the kitchen's `manifest`: a path or a bundled name")
	flags.StringVar(&f.presets, "devices", "", "a `folder` of manifests for dry runs, in place of the bundled ones")
	flags.StringVar(&f.recipes, "recipes", "", "a `folder` of recipes, in place of the bundled ones")
	flags.StringArrayVar(&f.limits, "limits", nil, "a SafetyLimits `file` to enforce as well as the default pack; can be repeated")
	flags.Var(&f.altitude, "altitude", "the kitchen's height above sea level, in metres")
	flags.Var(&f.speed, "speed", "simulated seconds per second, or max")
	flags.StringVar(&f.token, "token", "", "an operator's `secret` for this run; COOKWALA_HUB_TOKEN keeps it out of the process list")
	flags.StringVar(&f.origin, "cors", "", "one other `origin` whose pages may call, such as https://app.example")
	flags.Var(&f.rate, "rate", "changes a second for each caller, and ten times as many reads; 0 is no limit")
	flags.StringVar(&f.certFile, "tls-cert", "", "serve HTTPS with this PEM certificate `file`")
	flags.StringVar(&f.keyFile, "tls-key", "", "that certificate's PEM private key `file`")
	flags.StringVar(&f.Witness, "witness", "", "have each closed ledger countersigned at this `URL`")
	flags.BoolVar(&f.HashOnly, "hash-only", false, "put only digests in ledgers, and keep the payloads where they can be erased")
	flags.BoolVar(&f.AcceptUnsignedMandates, "accept-unsigned-mandates", false, "for the standard's sample clients; scope, caps and expiry still apply")
	flags.StringVar(&f.report, "report", "", "a ConformanceReport `file` to show at /v1/conformance")
	flags.BoolVar(&f.verbose, "verbose", false, "log reads and strangers' requests too")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (f *hubFlags) check() error {
	f.origin = strings.TrimSuffix(f.origin, "/")
	origin, isOrigin := webURL(f.origin)
	switch _, isURL := webURL(f.Witness); {
	case f.origin != "" && (!isOrigin || f.origin != origin.Scheme+"://"+origin.Host):
		return usageErrorf("--cors takes one origin, such as https://app.example, with no path or wildcard")
	case f.Witness != "" && !isURL:
		return usageErrorf("--witness takes an http or https URL")
	case f.rate < 0:
		return usageErrorf("--rate cannot be negative")
	}
	return checkAltitude(f.altitude)
}

func webURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !strings.Contains(u.Host, "*")
}

func (e *env) hub(ctx context.Context, f *hubFlags) (err error) {
	if err := f.check(); err != nil {
		return err
	}
	// A closed terminal is a reason to stop safely, and a closed log is no reason at all.
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		var unhook func()
		ctx, unhook = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer unhook()
	}
	signal.Ignore(syscall.SIGPIPE)
	notifiers, err := f.notify.notifiers()
	if err != nil {
		return err
	}
	config := api.Config{Origin: f.origin, Rate: float64(f.rate)}
	if err := e.readHubFiles(f, &config); err != nil {
		return err
	}
	certificate, err := f.ownCertificate()
	if err != nil {
		return err
	}
	level := slog.LevelInfo
	if f.verbose {
		level = slog.LevelDebug
	}
	logs := newLogQueue(e.stderr)
	defer logs.Close()
	f.Log = slog.New(slog.NewJSONHandler(logs, &slog.HandlerOptions{Level: level}))

	h, err := app.OpenHub(ctx, f.HubConfig)
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		err = cmp.Or(err, h.Close(ctx))
	}()
	config.Hub, config.Log = h.Hub, f.Log
	secret := cmp.Or(f.token, os.Getenv("COOKWALA_HUB_TOKEN"))
	if secret != "" && len(secret) < 20 {
		f.Log.Warn("the token is short enough to be guessed; cookwala token create makes a strong one")
	}
	config.Gate, err = access.NewGate(ctx, h.Store, secret, !f.pairs() && access.IsLoopback(f.host()) && h.Kitchen.Simulated(), time.Now)
	if err != nil {
		return err
	}
	if !f.pairs() && !config.Gate.Usable(ctx) {
		return errors.New("this hub needs a token, and has no live one; start it with --pair, or make one with: " + tokenCommand(f.Data))
	}

	d, err := f.listen(certificate)
	if err != nil {
		return err
	}
	defer d.Close()
	if d.tls == nil && !access.IsLoopback(f.host()) {
		f.Log.Warn("tokens cross the network unencrypted; give --lan, or --tls-cert and --tls-key")
	}
	config.Pages = console.New(console.Config{Hub: h, Gate: config.Gate, Address: d.urls[0]})
	sendAlerts(h.Alerts, notifiers, d.urls[0])
	f.Log.Info("listening", "url", d.urls[0], "simulated", true, "needsToken", !config.Gate.Open(ctx))
	if err := e.greet(ctx, f, d, config.Gate); err != nil {
		return err
	}
	defer f.Log.Info("shutting down")
	return api.New(config).Serve(ctx, d.Listener, d.tls)
}

// pairs reports whether the hub starts with a code, and so needs no token to exist.
func (f *hubFlags) pairs() bool { return f.lan || f.pair }

// readHubFiles reads all that the flags name, before anything is opened or changed.
func (e *env) readHubFiles(f *hubFlags, config *api.Config) error {
	order, err := e.kitchenOrder(f.device, f.limits)
	if err != nil {
		return err
	}
	if err := e.reportErrors(conformance.ValidateAs(conformance.KindCapabilities, order.Device).Problems); err != nil {
		return err
	}
	f.Device, f.Limits, f.Speed, f.AltitudeM = order.Device, order.Limits, float64(f.speed), float64(f.altitude)
	if f.Recipes, err = e.readShelf(f.recipes, conformance.KindRecipe); err != nil {
		return err
	}
	if f.Presets, err = e.readShelf(f.presets, conformance.KindCapabilities); err != nil || f.report == "" {
		return err
	}
	report, err := e.open(f.report)
	if err != nil {
		return err
	}
	config.Report = report.Canonical()
	return e.reportErrors(conformance.ValidateAs(conformance.KindReport, report).Problems)
}

// readShelf returns nil if no folder is named.
func (e *env) readShelf(dir string, kind conformance.Kind) (*cookbook.Shelf, error) {
	if dir == "" {
		return nil, nil
	}
	shelf, leftOut, err := cookbook.ReadShelf(dir, kind)
	for _, why := range leftOut {
		e.report(fmt.Errorf("left out %w", why))
	}
	return shelf, err
}

// tokenCommand is the remedy for a data folder with no live token.
func tokenCommand(dir string) string {
	return app.CommandLine([]string{"cookwala", "token", "create", "--role", "operator", "--data", dir})
}
