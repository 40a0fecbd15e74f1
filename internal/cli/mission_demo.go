package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/demo"
	"github.com/cookwala/cookwala/trust"
)

type missionDemoFlags struct {
	scenario, data, log string
	now                 nowFlag
	list, asJSON        bool
}

func newMissionDemoCommand(e *env) *cobra.Command {
	var f missionDemoFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Play a made-up evening, with a hub and its providers on this machine",
		Long: `Play a made-up evening: start a hub and its providers as separate programs on
loopback, ask for a dinner, and print the Mission once its log is closed.

The kitchen, the deliveries and the clock are simulated. The signatures, the
prices, the estimates and the decisions are computed. No data of yours is touched.`,
		Example: `  cookwala mission demo
  cookwala mission demo --scenario surge --json --log evening.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return e.missionDemo(cmd.Context(), &f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.scenario, "scenario", demo.Scenarios[0].Name, "the `name` of the evening to play")
	flags.BoolVar(&f.list, "list", false, "list the scenarios")
	flags.StringVar(&f.data, "data", "", "keep the parties' data in this new or empty `folder`")
	flags.StringVar(&f.log, "log", "", "write the signed log to this `file`, for cookwala mission verify")
	flags.Var(&f.now, "now", "play it on the day of this `time` (default: today)")
	flags.BoolVar(&f.asJSON, "json", false, "print the Mission document")
	return cmd
}

func (e *env) missionDemo(ctx context.Context, f *missionDemoFlags) (err error) {
	var scenarios table
	for _, s := range demo.Scenarios {
		scenarios.printableRow("", s.Name, s.About)
	}
	scenario, found := demo.Find(f.scenario)
	if f.list {
		_, err := fmt.Fprint(e.stdout, scenarios.String())
		return err
	} else if !found {
		return usageErrorf("--scenario: there is none called %.40q; there are\n%s", f.scenario, scenarios.String())
	}
	stage := &demo.Stage{Scenario: scenario}
	if stage.Program, err = os.Executable(); err != nil {
		return err
	} else if stage.Dir, err = scratchFolder(f.data, "mission"); err != nil {
		return err
	} else if err := os.MkdirAll(stage.Dir, 0o700); err != nil {
		return err
	}
	defer func() {
		if stage.Close(); f.data == "" {
			err = errors.Join(err, os.RemoveAll(stage.Dir))
		}
	}()
	if err := stage.Open(ctx, f.now.Time()); err != nil {
		return err
	}
	fmt.Fprintf(e.stderr, "A simulated evening on which %s, played by %d programs.\n> %s\n", scenario.About, stage.Processes(), demo.Wish)
	if err := stage.Begin(ctx); err != nil {
		return err
	}
	m, err := stage.Play(ctx)
	if err != nil {
		return err
	}
	return e.reportDemo(ctx, f, stage, m)
}

// reportDemo checks the log as a stranger would, who is given only the hub's id.
func (e *env) reportDemo(ctx context.Context, f *missionDemoFlags, stage *demo.Stage, m *mission.Mission) error {
	log, err := stage.Log(ctx)
	if err != nil {
		return err
	}
	key, err := trust.ParseDIDKey(m.Header.Holder)
	if err != nil {
		return err
	}
	report := mission.Verify(log, trust.Keyring{key})
	if !report.OK {
		return fmt.Errorf("the log does not verify: %s", report.Detail)
	}
	fmt.Fprintf(e.stderr, "The log verifies: %d events, signed by the hub and %d providers.\n", report.Events, len(report.Signers))
	if f.log != "" {
		data, err := document.Marshal(log)
		if err == nil {
			err = datadir.WriteFile(f.log, data, 0o600)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(e.stderr, "Check it with: cookwala mission verify %s --keys %s\n", f.log, m.Header.Holder)
	}
	if f.asJSON {
		return e.printJSON(m)
	}
	_, err = fmt.Fprint(e.stdout, "\n", missionText(&account.Account{Mission: m, History: historyOf(m, log), People: stage.People()}, nil))
	return err
}
