package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/tracefile"
	"github.com/cookwala/cookwala/recipe"
)

// A traceCheck is the question that envelope is asked.
type traceCheck struct {
	op        string
	readings  []recipe.TracePoint
	target    *recipe.TraceTarget
	altitudeM float64
}

func newEnvelopeCommand(e *env) *cobra.Command {
	var (
		target, tolerance, altitude floatFlag
		asJSON                      bool
	)
	cmd := &cobra.Command{
		Use:   "envelope OP TRACE",
		Short: "Check a temperature trace against an operation's envelope",
		Long: `Check a temperature trace against an operation's envelope.

OP is an operation such as simmer or cw.op.simmer. TRACE is a JSON array of
{"t": seconds, "tempC": degrees}, an object with that array as "readings", or a
CSV file with the columns t and tempC; - is standard input. The target and the
altitude come from the flags alone.

The exit code is 1 if the trace fails the envelope or misses the target. The
result is JSON unless it goes to a terminal.`,
		Example: `  cookwala envelope simmer probe.csv --target 92 --tolerance 2
  cookwala envelope boil trace.json --altitude 1800`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			check := traceCheck{op: args[0], altitudeM: float64(altitude)}
			if !strings.Contains(check.op, ".") {
				check.op = "cw.op." + check.op
			}
			switch flags := cmd.Flags(); {
			case tolerance < 0:
				return usageErrorf("--tolerance cannot be negative")
			case flags.Changed("target"):
				check.target = &recipe.TraceTarget{Value: float64(target), Tolerance: float64(tolerance)}
			case flags.Changed("tolerance"):
				return usageErrorf("--tolerance needs --target")
			}

			var err error
			if check.readings, err = e.readTrace(args[1]); err != nil {
				return err
			}
			result, err := recipe.CheckTrace(check.op, check.readings, check.target, check.altitudeM)
			if err != nil {
				return err
			}

			if asJSON || !e.stdoutIsTerminal() {
				err = e.printJSON(result)
			} else {
				_, err = fmt.Fprintf(e.stdout, "%s: %s\n", result.Reason, check.explain(result.Reason))
			}
			if err == nil && !result.OK() {
				return errRefused
			}
			return err
		},
	}
	cmd.Flags().Var(&target, "target", "the temperature aimed for, in °C")
	cmd.Flags().Var(&tolerance, "tolerance", "how far from the target a reading may be, in °C")
	cmd.Flags().Var(&altitude, "altitude", "the kitchen's height above sea level, in metres")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {envelopeOk, targetOk, reason}")
	return cmd
}

func (e *env) readTrace(arg string) ([]recipe.TracePoint, error) {
	name, r, err := e.input(arg)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return tracefile.Read(name, r)
}

// explain puts the reason that CheckTrace gave into words, with the numbers.
func (c traceCheck) explain(reason recipe.TraceReason) string {
	op, _ := recipe.LookupOperation(c.op)
	band, ok := op.Envelope.Band(c.altitudeM)
	if !ok {
		return c.op + " has no temperature band to check"
	}
	envelope := fmt.Sprintf("the band of %s, %.4g to %.4g °C", c.op, band.Min, band.Max)

	switch reason {
	case recipe.TraceTargetOutsideEnvelope:
		return fmt.Sprintf("the target of %g °C is outside %s", c.target.Value, envelope)
	case recipe.TraceNeverReachedEnvelope:
		return "no reading is in " + envelope
	case recipe.TraceLeftEnvelope:
		return "the trace overshot or did not stay in " + envelope
	case recipe.TraceMissedTarget:
		last := c.readings[len(c.readings)-1]
		return fmt.Sprintf("the trace ends at %g °C, not within %g of %g °C", last.TempC, c.target.Tolerance, c.target.Value)
	default:
		return "the trace reached and stayed in " + envelope
	}
}
