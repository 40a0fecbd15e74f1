package cli

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/lan"
	"github.com/cookwala/cookwala/internal/settings"
)

const defaultHubURL = "http://127.0.0.1:7878"

// remoteFlags say how to reach a hub.
type remoteFlags struct {
	hub, token, ca string
	retryFor       time.Duration
	// These come from variables or the config file. ownHub is where this machine's would listen.
	usualHub, usualToken, usualCA, ownHub string
	// serverName, if set, is what the certificate is checked for in place of the address.
	serverName string
}

func (f *remoteFlags) register(cmd *cobra.Command, retryFor time.Duration) {
	f.registerAddress(cmd)
	cmd.Flags().DurationVar(&f.retryFor, "retry-for", retryFor, "how long to keep trying a hub that does not answer")
}

// registerAddress leaves the environment out of the defaults, which --help would print.
func (f *remoteFlags) registerAddress(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.hub, "hub", "", "the hub's `URL` (default: COOKWALA_HUB, or else the config file's, or else "+defaultHubURL+")")
	flags.StringVar(&f.token, "token", "", "a bearer `token` (default: COOKWALA_HUB_TOKEN)")
	flags.StringVar(&f.ca, "ca", "", "trust only the certificates in this PEM `file` (default: COOKWALA_CA)")
	settleFlag(cmd, "hub", f.settle)
}

// settle takes a token or a certificate from the file only for the hub that it belongs to.
func (f *remoteFlags) settle(file *settings.File) {
	own := ownHubOf(file)
	filed := settingIn(file, clientSection, "hub")
	if !isHubAddress(filed) { // which only a stop gets past
		filed = ""
	}
	f.ownHub, f.usualHub = own.address, cmp.Or(os.Getenv("COOKWALA_HUB"), filed)
	f.usualToken, f.usualCA = os.Getenv("COOKWALA_HUB_TOKEN"), datadir.FromHome(os.Getenv("COOKWALA_CA"))
	if f.calls(cmp.Or(filed, own.address)) {
		f.usualToken = cmp.Or(f.usualToken, settingIn(file, clientSection, "token"))
		f.usualCA = cmp.Or(f.usualCA, file.Resolve(settingIn(file, clientSection, "ca")))
	}
	if f.calls(own.address) {
		f.usualCA, f.serverName = cmp.Or(f.usualCA, own.certificate), own.serverName
	}
}

func (f *remoteFlags) calls(address string) bool {
	return strings.TrimSuffix(f.address(), "/") == strings.TrimSuffix(address, "/")
}

// usualRetryFor outlasts a hub's restart, and not a person's patience.
const usualRetryFor = 5 * time.Second

func (f *remoteFlags) address() string {
	return cmp.Or(f.hub, f.usualHub, f.ownHub)
}

func (f *remoteFlags) secret() string {
	return strings.TrimSpace(cmp.Or(f.token, f.usualToken))
}

// call runs do with a client, and adds the remedy to what goes wrong.
func (f *remoteFlags) call(do func(*client.Client) error) error {
	hub, err := f.connect(f.secret())
	if err != nil {
		return err
	}
	return f.advise(do(hub))
}

func (f *remoteFlags) connect(token string) (*client.Client, error) {
	transport, err := f.transport()
	if err != nil {
		return nil, err
	}
	hub, err := client.New(f.address(), client.WithToken(token), client.WithRetryFor(f.retryFor), client.WithTransport(transport))
	if err != nil {
		return nil, badAddress(err)
	}
	return hub, nil
}

func badAddress(err error) error {
	return usageErrorf("%w (see --hub, --token, COOKWALA_HUB and COOKWALA_HUB_TOKEN)", err)
}

func (f *remoteFlags) transport() (http.RoundTripper, error) {
	ca := cmp.Or(f.ca, f.usualCA)
	if ca == "" && f.serverName == "" {
		return http.DefaultTransport, nil
	}
	config := new(tls.Config)
	if ca != "" {
		var err error
		if config, err = trustingOnly(ca); err != nil {
			return nil, err
		}
	}
	config.ServerName = f.serverName
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = config
	return transport, nil
}

// trustingOnly reads the file that --ca names.
func trustingOnly(path string) (*tls.Config, error) {
	config, err := lan.TrustingOnly(path)
	if err != nil {
		return nil, fmt.Errorf("--ca: %w", err)
	}
	return config, nil
}

func (f *remoteFlags) advise(err error) error {
	var remedy string
	problem, answered := errors.AsType[*client.Problem](err)
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		remedy = "Give the certificate of " + f.address() + " with --ca, and use a name that it was issued for."
	case errors.Is(err, client.ErrUnreachable):
		remedy = "Is a hub running at " + f.address() + "? Start one with 'cookwala hub', or give its address with --hub or COOKWALA_HUB."
	case answered && problem.Status == http.StatusBadRequest && problem.Type == "" && strings.HasPrefix(f.address(), "http://"):
		// That is how a TLS listener answers plain HTTP. A hub's own refusals have a type.
		remedy = "If the hub was started with --lan or --tls-cert, give its https:// address with --hub or COOKWALA_HUB, and its certificate with --ca; that of --lan is lan.crt in its data folder."
	case answered && problem.Status == http.StatusUnauthorized:
		remedy = "Give a current token with --token or COOKWALA_HUB_TOKEN."
	default:
		return err
	}
	return fmt.Errorf("%w\n%s", err, remedy)
}

// runID is the Args of a command that takes a run's id, which it may do without
// if optional. An empty one is more likely an unset variable than a wish.
func runID(optional bool) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 1 && args[0] != "" || len(args) == 0 && optional {
			return nil
		}
		return errors.New("give the id of one run; 'cookwala status' lists them")
	}
}
