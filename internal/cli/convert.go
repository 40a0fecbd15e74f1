package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/recipe"
)

type convertedAmount struct {
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
}

func newConvertCommand(e *env) *cobra.Command {
	var (
		density floatFlag
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "convert VALUE UNIT TO",
		Short: "Convert an amount to another unit",
		Long: `Convert an amount to another unit, to six decimals.

Masses are mg, pinch, g and kg. Volumes are dash, ml, tsp, tbsp, cup and l.
Going from one kind to the other takes --density.`,
		Example: `  cookwala convert 3 tbsp ml
  cookwala convert 2 cup g --density 0.85`,
		Args: cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			value, err := parseNumber(args[0])
			if err != nil {
				return usageErrorf("invalid VALUE %q: %w", args[0], err)
			}
			var densityGPerMl *float64
			if cmd.Flags().Changed("density") {
				densityGPerMl = (*float64)(&density)
			}

			value, err = recipe.Convert(value, args[1], args[2], densityGPerMl)
			if errors.Is(err, recipe.ErrNeedsDensity) {
				return fmt.Errorf("%w (give --density in g/ml; water is 1)", err)
			}
			if err != nil {
				return err
			}

			result := convertedAmount{Value: recipe.RoundAmount(value), Unit: args[2]}
			if asJSON {
				return e.printJSON(result)
			}
			_, err = fmt.Fprintln(e.stdout, strconv.FormatFloat(result.Value, 'f', -1, 64), result.Unit)
			return err
		},
	}
	cmd.Flags().Var(&density, "density", "the ingredient's density in g/ml")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {value, unit}")
	return cmd
}
