package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/cookbook"
)

type hubFlags struct {
	mqtt mqttFlags
	app.HubConfig
	doorFlags
	token            string
	recipes, presets string
	devices, limits  []string
	wirings          []string
	report, database string
	clock            string
	speed            speedFlag
	altitude         floatFlag
	pair, rescue     bool
	notify           notifyFlags
	sms              smsFlags
	syncEvery        time.Duration
}

func newHubCommand(e *env) *cobra.Command {
	f := hubFlags{speed: 20}
	cmd := &cobra.Command{
		Use:   "hub",
		Short: "Serve the console and the Core API, on a simulated kitchen or on hardware",
		Long: `Serve the console and the Core API on a simulated kitchen or on hardware, and
keep a signed record of each run.

It needs no set-up, and prints its address. On this machine's own address it
needs no token until one has been made or given; on any other, or with --hardware,
it always does. A stop never needs one. Ctrl-C stops any run, with the heat off.

--lan is for phones: it makes a certificate, and prints a pairing code with its
QR code. --notify carries alerts to a phone that is locked.

The log goes to standard error, as JSON lines.`,
		Example: `  cookwala hub
  cookwala hub --lan --notify ntfy+https://ntfy.sh/TOPIC
  cookwala hub --recipes ./recipes --device robot.json --speed 1
  cookwala hub --device kitchen-robot --device multicooker
  cookwala hub --hardware bench.json --pair
  cookwala hub --bind 0.0.0.0 --tls-cert hub.crt --tls-key hub.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return e.hub(cmd.Context(), &f) },
	}
	f.register(cmd, 7878)
	f.registerOrigin(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.lan, "lan", false, "serve HTTPS on the home network, and print a code that pairs a phone")
	flags.BoolVar(&f.pair, "pair", false, "print a code that signs in one browser as operator, as --lan does")
	f.mqtt.addTo(cmd)
	f.notify.addTo(cmd)
	f.sms.addTo(cmd)
	dataFlag(cmd, &f.Data)
	householdKeyFlag(cmd, &f.HouseholdKey)
	flags.StringArrayVar(&f.devices, "device", nil, "a `manifest` to simulate, as a path or a bundled name; can be repeated (default "+cookbook.DefaultDevice+")")
	flags.StringArrayVar(&f.wirings, "hardware", nil, "drive the device of this wiring `file`; can be repeated, and always needs a token")
	flags.StringVar(&f.presets, "devices", "", presetsUsage)
	flags.StringVar(&f.recipes, "recipes", "", recipesUsage)
	flags.StringArrayVar(&f.limits, "limits", nil, "a SafetyLimits `file` to enforce as well as the default pack; can be repeated")
	flags.Var(&f.altitude, "altitude", "the kitchen's height above sea level, in metres")
	flags.Var(&f.speed, "speed", "simulated seconds per second, or max")
	flags.StringVar(&f.clock, "clock", "", "read the present from this `file`, which holds one RFC 3339 instant; only for a simulated kitchen")
	flags.StringVar(&f.token, "token", "", "an operator's `secret` for this run; COOKWALA_HUB_TOKEN keeps it out of the process list")
	flags.StringVar(&f.Witness, "witness", "", "have each closed ledger countersigned at this `URL`")
	flags.BoolVar(&f.HashOnly, "hash-only", false, "put only digests in ledgers, and keep the payloads where they can be erased")
	flags.BoolVar(&f.AcceptUnsignedMandates, "accept-unsigned-mandates", false, "for the standard's sample clients; scope, caps and expiry still apply")
	flags.StringVar(&f.report, "report", "", "a ConformanceReport `file` to show at /v1/conformance")
	flags.DurationVar(&f.syncEvery, "sync-every", time.Hour, "ask each followed catalog for recalls and changes at this `interval`")
	flags.BoolVar(&f.rescue, "rescue", false, "serve the folder's food rescue program too, as cookwala rescue serve does")
	flags.StringVar(&f.database, "database", "", "")
	_ = flags.MarkHidden("database") // it is there only to be refused with a reason
	return cmd
}

func (f *hubFlags) check() error {
	if err := f.doorFlags.check(); err != nil {
		return err
	}
	if err := f.mqtt.check(); err != nil {
		return err
	}
	if _, isURL := webURL(f.Witness); f.Witness != "" && !isURL {
		return usageErrorf("--witness takes an http or https URL")
	}
	if f.wirings != nil && f.AcceptUnsignedMandates {
		return usageErrorf("--accept-unsigned-mandates is only for a simulated kitchen, and never goes with --hardware")
	}
	if f.wirings != nil && f.clock != "" {
		return usageErrorf("--clock is only for a simulated kitchen, and never goes with --hardware")
	}
	if f.database != "" {
		return usageErrorf("a hub takes no --database: it has to record a run and stop it with no network, so its data stay in the folder of --data; catalog, registry, exchange and rescue servers take one")
	}
	if f.sms.given() && !f.rescue {
		return usageErrorf("text messages are part of food rescue; give --rescue too")
	}
	if err := checkInterval(f.syncEvery); err != nil {
		return err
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
	if other := e.databaseSetting(); f.rescue && other != "" {
		return usageErrorf("--rescue serves the program in the data folder, while the rescue commands would use %s; unset that, or run cookwala rescue serve", other)
	}
	ctx, unhook := untilHangup(ctx)
	defer unhook()
	notifiers, err := f.notify.notifiers()
	if err != nil {
		return err
	}
	if f.Emergency, err = f.notify.emergencyContact(); err != nil {
		return err
	}
	config := f.apiConfig()
	if err := e.readHubFiles(f, &config); err != nil {
		return err
	}
	certificate, err := f.ownCertificate()
	if err != nil {
		return err
	}
	logs := newLogQueue(e.stderr)
	defer logs.Close()
	f.Log = f.logTo(logs)

	for i, name := range f.wirings {
		wiring, err := e.open(name)
		if err != nil {
			return err
		}
		d, link, err := app.OpenDevice(ctx, wiring)
		if err != nil {
			return err
		}
		defer link.Close()
		f.Devices = slices.Insert(f.Devices, i, d) // before any that is simulated
	}
	h, err := app.OpenHub(ctx, f.HubConfig)
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		err = cmp.Or(err, h.Close(ctx))
	}()
	config.Hub, config.Household, config.Log = h.Hub, h, f.Log
	secret := cmp.Or(f.token, os.Getenv("COOKWALA_HUB_TOKEN"))
	if secret != "" && len(secret) < 20 {
		f.Log.Warn("the token is short enough to be guessed; cookwala token create makes a strong one")
	}
	config.Gate, err = access.NewGate(ctx, h.Store, secret, !f.pairs() && access.IsLoopback(f.host()) && h.Simulated(), time.Now)
	if err != nil {
		return err
	}
	if !f.pairs() && !config.Gate.Usable(ctx) {
		return errors.New("this hub needs a token, and has no live one; start it with --pair, or make one with: " + tokenCommand(f.Data))
	}

	d, err := f.listen(certificate, f.Data, f.Log)
	if err != nil {
		return err
	}
	defer d.Close()
	if d.tls == nil && !access.IsLoopback(f.host()) {
		f.Log.Warn("tokens cross the network unencrypted; give --lan, or --tls-cert and --tls-key")
	}
	if f.mqtt.given() {
		if err := h.Announce(ctx, f.mqtt.MQTTConfig); err != nil {
			return err
		}
	}
	if f.rescue {
		providers, failure := f.sms.providers()
		if failure != nil {
			return failure
		}
		var stop func() error
		if config.Rescue, stop, err = runRescue(ctx, app.RescueConfig{Data: f.Data, Witness: f.Witness, Log: f.Log, Providers: providers}); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, stop()) }()
	}
	var server *api.Server
	config.Pages = console.New(console.Config{Hub: h, Gate: config.Gate, Rescue: config.Rescue, Address: d.urls[0],
		Executor: func(token string) (*client.Client, error) { return server.Client(token) }})
	sendAlerts(h.Alerts, notifiers, d.urls[0])
	f.Log.Info("listening", "url", d.urls[0], "simulated", h.Simulated(), "needsToken", !config.Gate.Open(ctx))
	if err := e.greet(ctx, f, d, config.Gate); err != nil {
		return err
	}
	if f.rescue {
		if err := e.greetRescue(ctx, config.Rescue, d, []string{"--data", f.Data}); err != nil {
			return err
		}
	}
	defer h.FollowCatalogs(ctx, f.syncEvery)()
	defer f.Log.Info("shutting down")
	server = api.New(config)
	return server.Serve(ctx, d.Listener, d.tls)
}

// pairs reports whether the hub starts with a code, and so needs no token to exist.
func (f *hubFlags) pairs() bool { return f.lan || f.pair }

// readHubFiles reads all that the flags name, before anything is opened or changed.
func (e *env) readHubFiles(f *hubFlags, config *api.Config) error {
	order, err := e.kitchenOrder(cookbook.DefaultDevice, f.limits)
	if err != nil {
		return err
	}
	f.Limits, f.Speed, f.AltitudeM = order.Limits, float64(f.speed), float64(f.altitude)
	if f.clock != "" {
		if f.Now, err = app.FileClock(f.clock); err != nil {
			return err
		}
	}
	for _, name := range f.devices {
		manifest, err := e.openOrBundled(name, "device", cookbook.Device, cookbook.DeviceNames)
		if err != nil {
			return err
		}
		if err := e.reportErrors(conformance.ValidateAs(conformance.KindCapabilities, manifest).Problems); err != nil {
			return err
		}
		f.Devices = append(f.Devices, app.Simulated(manifest, f.Speed))
	}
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
