package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

const rescuePort = 7879

type rescueServeFlags struct {
	app.RescueConfig
	doorFlags
	now nowFlag
	sms smsFlags
}

func newRescueServeCommand(e *env) *cobra.Command {
	var f rescueServeFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the program's pages and the Humanitarian API",
		Long: `Serve the program's pages and the Humanitarian API. It needs no device and no hub.

On a new data folder it makes a coordinator, and prints its secret once. The other
rescue commands work on the folder while it runs. Offers expire, claims lapse and
webhooks go out for as long as it does.

With --database, several replicas can serve one program. Each needs the same key.

The log goes to standard error, as JSON lines.`,
		Example: `  cookwala rescue serve
  cookwala rescue serve --lan
  cookwala rescue serve --data /srv/rescue --url https://rescue.example
  cookwala rescue serve --database postgres://rescue@db.example/rescue --key rescue.key`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			// Not in serveRescue, so that the example never takes a real provider or database from the environment.
			if f.Providers, err = f.sms.providers(); err != nil {
				return err
			}
			if f.Database, err = databaseURL(f.Database); err != nil {
				return err
			}
			return e.serveRescue(cmd.Context(), &f)
		},
	}
	f.register(cmd, rescuePort)
	f.registerOrigin(cmd)
	dataFlag(cmd, &f.Data)
	databaseFlag(cmd, &f.Database)
	rescueKeyFlag(cmd, &f.KeyFile)
	cmd.Flags().BoolVar(&f.NewKey, "new-key", false, "with --database, let the key take the place of the one used so far, which ends all sign-ins and starts a new audit ledger")
	f.sms.addTo(cmd)
	cmd.Flags().BoolVar(&f.lan, "lan", false, "serve HTTPS on the local network, with a certificate of its own")
	cmd.Flags().StringVar(&f.Witness, "witness", "", "have the audit log's daily checkpoint countersigned at this `URL`")
	cmd.Flags().Var(&f.now, "now", "start the clock at this time, such as 2026-10-04T10:00:00Z, to replay a day on a scratch folder; retention goes by it too")
	return cmd
}

// running returns a clock that starts at the instant given, and goes on from there.
func (f *nowFlag) running() func() time.Time {
	if !f.set {
		return time.Now
	}
	began := time.Now()
	return func() time.Time { return f.instant.Add(time.Since(began)) }
}

func (e *env) serveRescue(ctx context.Context, f *rescueServeFlags) error {
	if _, isURL := webURL(f.Witness); f.Witness != "" && !isURL {
		return usageErrorf("--witness takes an http or https URL")
	}
	return e.withDoor(ctx, &f.doorFlags, f.Data, f.Database, func(ctx context.Context, d *door, log *slog.Logger) error {
		f.Log, f.Now = log, f.now.running()
		return e.serveRescueAt(ctx, d, f)
	})
}

func (e *env) serveRescueAt(ctx context.Context, d *door, f *rescueServeFlags) (err error) {
	if d.tls == nil && !access.IsLoopback(f.host()) {
		f.Log.Warn("secrets cross the network unencrypted; give --lan, or --tls-cert and --tls-key")
	}
	r, stop, err := runRescue(ctx, f.RescueConfig)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, stop()) }()

	config := f.apiConfig()
	config.Rescue, config.Log = r, f.Log
	config.Pages = console.New(console.Config{Rescue: r, Address: d.urls[0]})
	f.Log.Info("listening", "url", d.urls[0])
	if err := e.greetRescue(ctx, r, d, f.place()); err != nil {
		return err
	}
	if len(d.urls) > 1 {
		fmt.Fprintf(e.stdout, "It is also at %s.\n", document.Printable(strings.Join(d.urls[1:], ", ")))
	}
	if f.lan && f.certFile == "" {
		fmt.Fprintf(e.stdout, "Each browser warns of its certificate. Go on only if the SHA-256 fingerprint is %s\n", d.fingerprint)
	}
	defer f.Log.Info("shutting down")
	return api.New(config).Serve(ctx, d.Listener, d.tls)
}

// runRescue opens a program and does its background work, until stop is called.
func runRescue(ctx context.Context, c app.RescueConfig) (_ *app.Rescue, stop func() error, _ error) {
	r, err := app.OpenRescue(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		r.Run(ctx)
	}()
	return r, func() error {
		cancel()
		<-ended
		return r.Close()
	}, nil
}

// place is how a command names the program, without a URL that may have a password.
func (f *rescueServeFlags) place() []string {
	if f.Database != "" {
		return []string{"--database", "URL"}
	}
	return []string{"--data", f.Data}
}

// greetRescue says where a program is, and gives a new one its first member.
// The secret goes to standard output only, never to the log.
func (e *env) greetRescue(ctx context.Context, r *app.Rescue, d *door, place []string) error {
	var id, secret string
	err := r.Change(ctx, rescue.Operator, func(desk *rescue.Desk) error {
		if members, err := desk.Organizations(); len(members) > 0 || err != nil {
			return err
		}
		id = desk.Settings.Org
		_, err := desk.PutOrganization(rescue.Organization{ID: id, Name: "Coordinator", Roles: []humanitarian.Role{humanitarian.Platform}, Coordinator: true})
		if err == nil {
			secret, err = desk.NewSecret(id)
		}
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(e.stdout, "Food rescue is at %s/rescue/\n", d.urls[0])
	if secret != "" {
		fmt.Fprintf(e.stdout, "The program had no organization, so it now has the coordinator %s.\nIts secret, shown only this once: %s\nSign in with it to add the others. If it is lost: %s\n",
			id, secret, app.CommandLine(append([]string{"cookwala", "rescue", "org", "secret", id}, place...)))
	}
	return nil
}
