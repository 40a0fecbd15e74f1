// Package cli is the command line: one file for each subcommand, which reads
// its arguments, calls the package that does the work and prints the result.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"
)

// Run carries out one command line, given without the program's name, and
// returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	e := &env{stdin: stdin, stdout: stdout, stderr: stderr}
	root := newRootCommand(e)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(ctx)
	return e.exit(cmd, err)
}

func newRootCommand(e *env) *cobra.Command {
	root := &cobra.Command{
		Use:           "cookwala",
		Short:         "Check and cook recipes written to the Cookwala standard",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newAgentbenchCommand(e),
		newAutonomyCommand(e),
		newBackupCommand(e),
		newCampaignCommand(e),
		newCatalogCommand(e),
		newCertifyCommand(e),
		newConformanceCommand(e),
		newConsentCommand(e),
		newConstraintsCommand(e),
		newConvertCommand(e),
		newCookCommand(e),
		newCookbenchCommand(e),
		newCredentialCommand(e),
		newCurrentCertsCommand(e),
		newDeviceCommand(e),
		newDiscloseCommand(e),
		newDoctorCommand(e),
		newDryRunCommand(e),
		newEnvelopeCommand(e),
		newExchangeCommand(e),
		newExportCommand(e),
		newForgetHouseholdCommand(e),
		newGetCommand(e),
		newHashCommand(e),
		newHouseholdCommand(e),
		newHubCommand(e),
		newHumanitarianCommand(e),
		newHwlabCommand(e),
		newImportCommand(e),
		newInitCommand(e),
		newKeyCommand(e),
		newLedgerCommand(e),
		newMandateCommand(e),
		newMarketCommand(e),
		newMCPCommand(e),
		newMigrateCommand(e),
		newMissionCommand(e),
		newPantryCommand(e),
		newPauseCommand(e),
		newPlanCommand(e),
		newPlaybookCommand(e),
		newProductionCommand(e),
		newProviderCommand(e),
		newRecallCommand(e),
		newRegistryCommand(e),
		newRescueCommand(e),
		newRestoreCommand(e),
		newResumeCommand(e),
		newRevokeCertCommand(e),
		newSchemaCommand(e),
		newSearchCommand(e),
		newSignCommand(e),
		newSimCommand(e),
		newSiteCommand(e),
		newSMSCommand(e),
		newStartCommand(e),
		newStatusCommand(e),
		newStopCommand(e),
		newWashedCommand(e),
		newStructureCommand(e),
		newTokenCommand(e),
		newValidateCommand(e),
		newVerifyCertCommand(e),
		newVerifyCommand(e),
		newVersionCommand(e),
		newWeekCommand(e),
	)
	e.configFlag(root)
	versionFlag(root)
	addHelp(root)
	markFailures(root)
	return root
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " COMMAND",
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usageErrorf("expected a command") },
	}
	cmd.AddCommand(commands...)
	return cmd
}
