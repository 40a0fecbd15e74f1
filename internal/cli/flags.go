package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
)

// dataFlag gives a command --data.
func dataFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "data", datadir.Default(), "the data `folder`; COOKWALA_DATA, or else data in the config file, replaces the default")
	shareFlag(cmd, "data", dir)
}

// A nowFlag is the value of --now, which stands in for the clock.
type nowFlag struct {
	instant time.Time
	set     bool
}

const nowUsage = "take this as the present, such as 2026-10-04T10:00:00Z (default: the clock)"

// Time returns the instant given, or else the present.
func (f *nowFlag) Time() time.Time {
	if !f.set {
		return time.Now()
	}
	return f.instant
}

func (f *nowFlag) Set(s string) error {
	instant, err := document.Timestamp(s).Value()
	if err != nil {
		return err
	}
	*f = nowFlag{instant, true}
	return nil
}

func (f *nowFlag) String() string {
	if !f.set {
		return ""
	}
	return string(document.TimestampOf(f.instant))
}

func (*nowFlag) Type() string { return "time" }

// A floatFlag is a finite number. The stock float flag takes NaN, which
// compares as neither above nor below any limit.
type floatFlag float64

func (f *floatFlag) Set(s string) error {
	n, err := parseNumber(s)
	if err != nil {
		return err
	}
	*f = floatFlag(n)
	return nil
}

func (f *floatFlag) String() string { return strconv.FormatFloat(float64(*f), 'g', -1, 64) }

func (*floatFlag) Type() string { return "number" }

// parseNumber reads a finite decimal number.
func parseNumber(s string) (float64, error) {
	n, err := strconv.ParseFloat(s, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) || strings.ContainsAny(s, "xX_") {
		return 0, errors.New("expected a finite number such as 2 or 0.5")
	}
	return n, nil
}
