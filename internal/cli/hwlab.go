package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/gateway"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

// The servers of a bench take the ports from benchPort up, by default.
const benchPort = 7890

// panelKeyVariable is in the environment, as a flag would show in the list of processes.
const panelKeyVariable = "COOKWALA_PANEL_KEY"

func newHwlabCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hwlab",
		Short: "Run simulated boxes, their gateway and their patch panel",
		Long: `Run simulated boxes, their gateway and their patch panel.

Each is a server of its own, on 127.0.0.1 only. "up" starts a wired bench with a
simulated pot behind it, and gives the wiring file to cook on it with.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newHwlabBoxCommand(e), newHwlabGatewayCommand(e), newHwlabPanelCommand(e), newHwlabUpCommand(e))
	return cmd
}

func newHwlabGatewayCommand(e *env) *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:     "gateway",
		Short:   "Keep a directory of boxes, and forward operations to them",
		Example: "  cookwala hwlab gateway --port 7890",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := listenOnLoopback(cmd.Context(), int(port))
			if err != nil {
				return err
			}
			return e.serveOnBench(cmd.Context(), l, gateway.New(link.Client{}).Handler(), "", nil)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", benchPort, benchPortUsage)
	return cmd
}

const benchPortUsage = "the `port` to listen on; 0 picks a free one"

func listenOnLoopback(ctx context.Context, port int) (net.Listener, error) {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port", err)
	}
	return l, nil
}

// serveOnBench prints a server's address, and keeps it known to a gateway if it is given one.
func (e *env) serveOnBench(ctx context.Context, l net.Listener, h http.Handler, gatewayURL string, report func() *hwlab.Report) error {
	self := "http://" + l.Addr().String()
	fmt.Fprintln(e.stdout, self)
	if gatewayURL == "" {
		return link.Serve(ctx, l, h)
	}
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error)
	go func() {
		err := link.Serve(ctx, l, h)
		stop()
		served <- err
	}()
	link.Client{}.Announce(ctx, gatewayURL, self, report, func(err error) {
		if err != nil {
			fmt.Fprintf(e.stderr, "Not registered, and trying again: %s\n", printableLines(err.Error()))
		} else {
			fmt.Fprintf(e.stderr, "Registered with %s\n", gatewayURL)
		}
	})
	return <-served
}

// A benchURL is a flag for the address of another server of the bench.
type benchURL string

func (u *benchURL) Set(text string) error {
	url, err := link.LocalURL(text)
	*u = benchURL(url)
	return err
}

func (u *benchURL) String() string { return string(*u) }

func (*benchURL) Type() string { return "URL" }

func benchSpeedFlag(cmd *cobra.Command, speed *floatFlag) {
	*speed = 1
	cmd.Flags().Var(speed, "speed", "let a controller run the bench at so many seconds a second; 0 is no limit")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *speed != 0 && *speed < 1 {
			return usageErrorf("--speed is 1 or more, or 0 for no limit")
		}
		return nil
	}
}
