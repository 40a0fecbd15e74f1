package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/logexport"
)

func newConsentCommand(e *env) *cobra.Command {
	var (
		output string
		now    nowFlag
	)
	cmd := &cobra.Command{
		Use:   "consent open|research_only|none LOG",
		Short: "Agree that a log of your own cooking may join a data set, or withdraw that",
		Long: `Print a log of your own cooking with your consent in it, for 'cookwala export'.

  open           anyone may have it, without the time of day or anything about the home
  research_only  for research, with its id and exact times
  none           withdraws consent; what was exported before is yours to delete

LOG is a file, or - for standard input. A signature covers the consent, so the
result has none. Nothing is sent anywhere, and a hub's own copy is not changed.`,
		Example: `  cookwala cook tomato-soup --human-present --json | cookwala consent open - -o log.json
  cookwala consent none log.json -o log.json`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			if !slices.Contains([]string{logexport.Open, logexport.ResearchOnly, logexport.None}, args[0]) {
				return usageErrorf("%q is not a data set: give open, research_only or none, and then the log", args[0])
			}
			before, err := e.open(args[1])
			if err != nil {
				return err
			}
			after, err := logexport.SetConsent(before, args[0], now.Time())
			if err != nil {
				return err
			}
			if before.At("/signature") != nil && after.At("/signature") == nil {
				e.warnf("the signature covered the old consent, so it is left out; 'cookwala sign' adds your own")
			}
			return e.writeDocument(output, after)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write to this `file`, or - for standard output")
	cmd.Flags().Var(&now, "now", nowUsage)
	return cmd
}
