package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/conformance/vectors"
)

type conformanceFlags struct {
	vectors, verify string
	keys            keySource
	output          runOutput
	wire            wireFlags
}

func newConformanceCommand(e *env) *cobra.Command {
	var f conformanceFlags
	cmd := &cobra.Command{
		Use:   "conformance {--vectors DIR [SUITE...] | --endpoint URL | --verify-report FILE}",
		Short: "Test conformance to the standard, or check a report of it",
		Long: `Test conformance to the standard, or check a report of it.

--vectors runs the standard's published vectors through this program: all of
them, or the suites named. A vector of a kind that it lacks counts as
unsupported, never as passed. The exit code is 1 if any failed or none passed.

--endpoint tests any Core executor over HTTP. It orders nothing that can be
cooked unless you give --allow-start, and skips the checks that need more. It
stops whatever it started, also on Ctrl-C.

--report signs the result as a ConformanceReport, provided that it bears out the
claim. --verify-report lists every reason not to believe such a report.`,
		Example: `  cookwala conformance --vectors standard
  cookwala conformance --vectors standard hash ledger --junit results.xml
  cookwala conformance --vectors standard --report report.json --key maker.key
  cookwala conformance --endpoint http://127.0.0.1:7878 --allow-start
  cookwala conformance --verify-report report.json --keys maker.json --vectors standard`,
		RunE: func(cmd *cobra.Command, suites []string) error {
			if err := f.wire.checkUnused(cmd); err != nil {
				return err
			}
			switch {
			case f.verify == "" && len(f.keys.keys) > 0:
				return usageErrorf("--keys goes with --verify-report FILE; the key that signs a report is --key")
			case f.wire.endpoint != "" && len(suites) > 0:
				return usageErrorf("--endpoint takes no suites")
			case f.wire.endpoint != "":
				return e.runWire(cmd, &f)
			case f.verify != "" && len(suites) > 0:
				return usageErrorf("--verify-report takes no suites: the report names its own")
			case f.verify != "":
				return e.verifyReport(&f)
			case f.vectors != "":
				return e.runVectors(&f, suites)
			}
			return usageErrorf("say what to do: --vectors DIR, --endpoint URL or --verify-report FILE")
		},
	}
	cmd.Flags().StringVar(&f.vectors, "vectors", "", "a checkout of the standard, or its conformance `folder`")
	cmd.Flags().StringVar(&f.verify, "verify-report", "", "check the signed report in this `file`")
	f.keys.register(cmd)
	f.output.register(cmd)
	f.wire.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("verify-report", "report")
	cmd.MarkFlagsMutuallyExclusive("verify-report", "junit")
	return cmd
}

func (e *env) runVectors(f *conformanceFlags, suites []string) error {
	if err := f.output.prepare(); err != nil {
		return err
	}
	run, err := vectors.Run(f.vectors, suites...)
	if errors.Is(err, vectors.ErrUnknownSuite) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	tool := report.ThisTool()
	err = e.finishRun(run, &f.output, report.Verifier, report.Subject{Name: tool.Name, Version: tool.Version})
	if err == nil && run.Counts().Passed == 0 {
		return errors.New("no vector passed, as none is of a kind that this program supports")
	}
	return err
}
