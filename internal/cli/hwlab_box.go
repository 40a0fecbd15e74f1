package cli

import (
	"cmp"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/box"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
)

func newHwlabBoxCommand(e *env) *cobra.Command {
	var (
		port      uint16
		id        string
		gateway   benchURL
		withPlant bool
	)
	cmd := &cobra.Command{
		Use:   "box",
		Short: "Simulate a box with the ports AI1, AO1, DI1, DO1 and FREQ1",
		Long: `Simulate a box with the ports AI1, AO1, DI1, DO1 and FREQ1.

Only a patch panel changes its inputs. If ` + panelKeyVariable + ` is set, the panel
has to be started with the same.`,
		Example: `  cookwala hwlab box --port 7891 --id controller --gateway http://127.0.0.1:7890
  cookwala hwlab box --port 7892 --id plant --plant --gateway http://127.0.0.1:7890`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := listenOnLoopback(cmd.Context(), int(port))
			if err != nil {
				return err
			}
			defer l.Close()
			var load box.Load
			if withPlant {
				load = plant.New()
			}
			b, err := box.New(cmp.Or(id, fmt.Sprint("box-", l.Addr().(*net.TCPAddr).Port)), load)
			if err != nil {
				return usageError{err}
			}
			return e.serveOnBench(cmd.Context(), l, b.Handler(os.Getenv(panelKeyVariable)), string(gateway), b.Announcement)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", benchPort+1, benchPortUsage)
	cmd.Flags().StringVar(&id, "id", "", "the box's `id`, with which its resources' ids begin (default box-PORT)")
	cmd.Flags().Var(&gateway, "gateway", "register with this gateway, and send it heartbeats")
	cmd.Flags().BoolVar(&withPlant, "plant", false, "put a simulated burner and pot behind the ports")
	return cmd
}
