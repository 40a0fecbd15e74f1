package cli

import (
	"fmt"
	"math"
	"net"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
)

func newHwlabUpCommand(e *env) *cobra.Command {
	var (
		port   uint16
		output string
		speed  floatFlag
	)
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Start a wired bench: a gateway, two boxes and a patch panel",
		Long: `Start a wired bench: a gateway, two boxes and a patch panel.

One box is the controller's, and the other has a simulated pot of water behind
it. The servers take four ports in a row. Once they are ready, the bench's wiring
file is written, and they run until they are interrupted.`,
		Example: `  cookwala hwlab up -o bench.json --speed 20
  cookwala device check bench.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var listeners [4]net.Listener
			if int(port)+len(listeners)-1 > math.MaxUint16 {
				return usageErrorf("--port needs three more ports above it")
			}
			for i := range listeners {
				next := int(port) + i
				if port == 0 {
					next = 0
				}
				l, err := listenOnLoopback(cmd.Context(), next)
				if err != nil {
					return err
				}
				defer l.Close()
				listeners[i] = l
			}
			return bench.Up(cmd.Context(), listeners, float64(speed), func(at bench.Addresses) error {
				fmt.Fprintf(e.stderr, "Gateway      %s\nController   %s\nPlant        %s\nPatch panel  %s\n", at.Gateway, at.Controller, at.Plant, at.PatchPanel)
				doc, err := document.Of("wiring", bench.Wiring(at.Gateway))
				if err != nil {
					return err
				}
				return e.writeDocument(output, doc)
			})
		},
	}
	cmd.Flags().Uint16Var(&port, "port", benchPort, "the gateway's `port`; 0 picks four free ones")
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write the wiring to this `file`")
	benchSpeedFlag(cmd, &speed)
	return cmd
}
