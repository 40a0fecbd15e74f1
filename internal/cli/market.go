package cli

import "github.com/spf13/cobra"

func newMarketCommand(e *env) *cobra.Command {
	return group("market", "Buy a household's groceries, or run a grocer's shop",
		newMarketServeCommand(e), newMarketTemplateCommand(e), newMarketCheckCommand(e), newMarketOrdersCommand(e),
	)
}
