package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/conformance/wire"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// wireFlags are those of conformance --endpoint.
type wireFlags struct {
	endpoint, token, ca, recipe string
	allowStart                  bool
	timeout, finish             time.Duration
}

func (f *wireFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.endpoint, "endpoint", "", "test the Core executor at this `URL`")
	flags.StringVar(&f.token, "token", "", "the executor's bearer `token` (default: COOKWALA_HUB_TOKEN)")
	flags.StringVar(&f.ca, "ca", "", "trust only the certificates in this PEM `file`")
	flags.BoolVar(&f.allowStart, "allow-start", false, "order a real recipe, many times over: the device will heat and move")
	flags.StringVar(&f.recipe, "recipe", "", "a `recipe` that the executor holds: a path or a bundled name (default: one that it lists)")
	flags.DurationVar(&f.timeout, "timeout", wire.DefaultTimeout, "the longest wait for one reply or one change of state")
	flags.DurationVar(&f.finish, "finish", 0, "also let one dish cook to its end, for at most this long")
	cmd.MarkFlagsMutuallyExclusive("endpoint", "vectors")
	cmd.MarkFlagsMutuallyExclusive("endpoint", "verify-report")
}

// checkUnused refuses flags that would be silently ignored.
func (f *wireFlags) checkUnused(cmd *cobra.Command) error {
	for _, name := range []string{"token", "ca", "allow-start", "recipe", "timeout", "finish"} {
		if f.endpoint == "" && cmd.Flags().Changed(name) {
			return usageErrorf("--%s goes with --endpoint URL", name)
		}
	}
	return nil
}

func (e *env) runWire(cmd *cobra.Command, f *conformanceFlags) error {
	config, err := e.wireConfig(&f.wire)
	if err != nil {
		return err
	}
	if err := f.output.prepare(); err != nil {
		return err
	}
	config.Now = f.output.now.Time()

	// A terminal that is closed must not leave the device cooking either.
	ctx, release := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
	defer release()
	findings, err := wire.Run(ctx, config)
	if findings == nil {
		return err
	}
	if left, ok := errors.AsType[*wire.UnconfirmedStop](err); ok {
		e.report(left) // now as well as last, as writing the results can block or fail
	}
	if err != nil {
		f.output.report = "" // half a run is worth reading, but not signing
	}
	subject := findings.Subject
	subject.Name = cmp.Or(subject.Name, "Core executor")
	written := e.finishRun(findings.Run(), &f.output, report.Executor, subject)
	if err != nil && errors.Is(written, errRefused) {
		return err // errRefused would keep it from being printed
	}
	return errors.Join(written, err)
}

func (e *env) wireConfig(f *wireFlags) (config wire.Config, err error) {
	config = wire.Config{
		Token:      strings.TrimSpace(cmp.Or(f.token, os.Getenv("COOKWALA_HUB_TOKEN"))),
		AllowStart: f.allowStart, Timeout: f.timeout, Finish: f.finish,
		Notify: func(note string) { fmt.Fprintln(e.stderr, note) },
	}
	switch config.Endpoint, err = wire.ParseEndpoint(f.endpoint); {
	case err != nil:
		return config, usageErrorf("--endpoint: %w", err)
	case f.timeout <= 0 || f.finish < 0:
		return config, usageErrorf("--timeout and --finish must be above 0")
	case !f.allowStart && (f.recipe != "" || f.finish > 0):
		return config, usageErrorf("--recipe and --finish go with --allow-start, which lets the device heat and move")
	case config.Token != document.Printable(config.Token):
		return config, usageErrorf("the token has a line break or another control character in it")
	}

	// No proxy: it is the executor's own answers that are being judged.
	transport := &http.Transport{ForceAttemptHTTP2: true}
	if config.Transport = transport; f.ca != "" {
		if transport.TLSClientConfig, err = trustingOnly(f.ca); err != nil {
			return config, err
		}
	}
	if f.recipe == "" {
		return config, nil
	}
	if config.Recipe, err = e.openOrBundled(f.recipe, "recipe", cookbook.Recipe, cookbook.RecipeNames); err != nil {
		return config, err
	}
	return config, e.reportErrors(conformance.ValidateAs(conformance.KindRecipe, config.Recipe).Problems)
}
