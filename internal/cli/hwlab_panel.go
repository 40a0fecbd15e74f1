package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/patchpanel"
)

func newHwlabPanelCommand(e *env) *cobra.Command {
	var (
		port                       uint16
		gateway, controller, plant benchURL
		speed                      floatFlag
	)
	cmd := &cobra.Command{
		Use:   "patch-panel",
		Short: "Carry signals between boxes, on wires that can be cut, delayed or frozen",
		Long: `Carry signals between boxes, on wires that can be cut, delayed or frozen.

Lay wires with POST /wires. Given a controller's box and a plant, it starts with
the five wires of the standard bench.`,
		Example: `  cookwala hwlab patch-panel --port 7893
  cookwala hwlab patch-panel --controller http://127.0.0.1:7891 --plant http://127.0.0.1:7892`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if speed != 1 && gateway == "" {
				return usageErrorf("--speed needs --gateway, through which a controller skips the clock")
			}
			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			l, err := listenOnLoopback(ctx, int(port))
			if err != nil {
				return err
			}
			defer l.Close()
			panel := patchpanel.New(link.Client{}, os.Getenv(panelKeyVariable), float64(speed))
			if controller != "" {
				if err := bench.Lay(ctx, panel, string(controller), string(plant)); err != nil {
					return fmt.Errorf("%w (start both boxes first, the plant with --plant)", err)
				}
			}
			go panel.Run(ctx)
			return e.serveOnBench(ctx, l, panel.Handler(), string(gateway), panel.Report)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", benchPort+3, benchPortUsage)
	cmd.Flags().Var(&controller, "controller", "the controller's box")
	cmd.Flags().Var(&plant, "plant", "the box with the plant")
	cmd.Flags().Var(&gateway, "gateway", "register with this gateway, and send it heartbeats")
	cmd.MarkFlagsRequiredTogether("controller", "plant")
	benchSpeedFlag(cmd, &speed)
	return cmd
}
