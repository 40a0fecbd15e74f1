package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/household/house"
)

// houseFlags say where the household is whose rules bind a command.
type houseFlags struct{ data, key string }

func (f *houseFlags) register(cmd *cobra.Command) {
	dataFlag(cmd, &f.data)
	householdKeyFlag(cmd, &f.key)
}

func (f *houseFlags) hear(ctx context.Context, now time.Time) (*house.Hearing, error) {
	return app.ReadHouse(ctx, f.data, f.key, now)
}

// admitAtHome is [cook.Admit] under the household's rules.
func (e *env) admitAtHome(ctx context.Context, order cook.Order, f *houseFlags) (*cook.Job, error) {
	hearing, err := f.hear(ctx, order.Now)
	if err != nil {
		return nil, err
	}
	recalled, err := app.ReadRecalls(ctx, f.data)
	if err != nil {
		return nil, err
	}
	order.Rules = append(order.Rules, recalled)
	defer e.explain(hearing)
	return hearing.Admit(order)
}

// explain gives the reasons on standard error, so that they are in no plan or
// log that is saved. Whoever can read the data folder may know them.
func (e *env) explain(h *house.Hearing) {
	for _, o := range h.Objections {
		fmt.Fprintf(e.stderr, "House rule: %s.\n", document.Printable(o.String()))
	}
	for _, o := range h.Cautions {
		fmt.Fprintf(e.stderr, "Take care: %s.\n", document.Printable(o.String()))
	}
}
