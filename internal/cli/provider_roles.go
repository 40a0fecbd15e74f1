package cli

import (
	"cmp"
	"context"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/planner"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	sheettable "github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

func asRole(role provider.Role) casting {
	return func(context.Context, *app.Node, string) (provider.Role, error) { return role, nil }
}

func newPlannerCommand(e *env) *cobra.Command {
	var (
		f               partyFlags
		p               planner.Planner
		recipes, prices string
	)
	cmd := &cobra.Command{
		Use: "planner", Short: "Advise on dishes that suit a home's constraints, stock and budget",
		Example: "  cookwala provider serve planner --prices prices.csv --currency USD --call-fee 0.05",
	}
	f.priceFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&recipes, "recipes", "", "choose from the recipes in this `folder` (default: the bundled ones)")
	flags.StringVar(&prices, "prices", "", "cost what has to be bought by this price `sheet`, CSV or xlsx")
	flags.StringArrayVar(&p.Garnishes, "garnish", nil, "suggest this `food` with every dish; may be repeated")
	flags.StringArrayVar(&p.Chores, "chore", nil, "suggest this `task` with every dish; may be repeated")
	flags.StringVar(&p.Note, "note", "", "send this `text` with all advice")
	return f.serving(e, cmd, 7885, func(context.Context) (casting, error) {
		if !fits(p.Garnishes, 5, 60) || !fits(p.Chores, 10, 60) || !fits([]string{p.Note}, 1, 1000) {
			return nil, usageErrorf("advice has room for 5 of --garnish and 10 of --chore, of 60 characters each, and a --note of 1,000")
		}
		shelf, err := e.readShelf(recipes, conformance.KindRecipe)
		if err != nil {
			return nil, err
		}
		shelf = cmp.Or(shelf, cookbook.Recipes())
		p.Recipes = func(context.Context) (*cookbook.Shelf, error) { return shelf, nil }
		if prices != "" {
			offers, err := e.openOffers(prices, &f.priceFlags)
			if err != nil {
				return nil, err
			}
			p.Prices = func(context.Context) ([]market.Offer, error) { return offers, nil }
		}
		return asRole(provider.Planner(p.Advise)), nil
	})
}

func fits(texts []string, most, longest int) bool {
	for _, text := range texts {
		if !utf8.ValidString(text) || utf8.RuneCountInString(text) > longest {
			return false
		}
	}
	return len(texts) <= most
}

func (e *env) openOffers(path string, f *priceFlags) (offers []market.Offer, _ error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	name, file, err := e.input(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sheet, err := shop.ReadSheet(name, file, options, f.currency)
	if err != nil {
		return nil, err
	}
	for _, p := range sheet.Products {
		offers = append(offers, p.Offer)
	}
	return offers, nil
}

func newEstimatorCommand(e *env) *cobra.Command {
	var (
		f               partyFlags
		method, history string
		simulated       bool
	)
	cmd := &cobra.Command{
		Use: "estimator", Short: "Estimate the time and the robot's battery that a dish will take",
		Example: "  cookwala provider serve estimator\n  cookwala provider serve estimator --method history --history runs.jsonl",
	}
	flags := cmd.Flags()
	flags.StringVar(&method, "method", "physics", "`physics`, or history, which learns from each Mission that closes")
	flags.StringVar(&history, "history", "", "start from the runs in this `file` of JSON lines")
	flags.BoolVar(&simulated, "simulated-history", false, "start from the bundled recipes, cooked in the simulator")
	return f.serving(e, cmd, 7886, func(ctx context.Context) (_ casting, err error) {
		switch {
		case method == "physics" && history == "" && !simulated:
			return asRole(app.PhysicsEstimator()), nil
		case method != "history":
			return nil, usageErrorf("--method takes physics or history, and --history and --simulated-history need --method history")
		}
		var given, cooked []estimate.Past
		if history != "" {
			given, err = e.openPast(history)
		}
		if err == nil && simulated {
			cooked, err = app.SimulatedHistory(ctx, 1)
		}
		if given = append(given, cooked...); err == nil && len(given) < estimate.LeastRuns {
			e.warnf("it declines a topic of which it has under %d runs, and learns only from its own estimates; give --history or --simulated-history", estimate.LeastRuns)
		}
		return func(_ context.Context, n *app.Node, _ string) (provider.Role, error) {
			return n.HistoryEstimator(given), nil
		}, err
	})
}

func (e *env) openPast(path string) ([]estimate.Past, error) {
	name, file, err := e.input(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return estimate.ReadPast(name, file)
}

const simulateUsage = "have each delivery arrive by itself when it is due, and tell homes that it is simulated"

func newGrocerCommand(e *env) *cobra.Command {
	var (
		f        partyFlags
		s        = shopFlags{priceFlags: &f.priceFlags}
		simulate bool
	)
	cmd := &cobra.Command{
		Use: "grocer --sheet FILE --currency CODE", Short: "Run a shop from a price sheet, for Missions and for the market",
		Example: "  cookwala provider serve grocer --sheet prices.csv --currency EGP --fee 15 --hours 09:00-21:00",
	}
	s.register(cmd)
	cmd.Flags().BoolVar(&simulate, "simulate", false, simulateUsage)
	return f.serving(e, cmd, 7883, func(context.Context) (casting, error) {
		return func(ctx context.Context, n *app.Node, address string) (provider.Role, error) {
			s.config.Address = address
			return n.Grocer(ctx, s.config, simulate)
		}, s.read(e)
	})
}

func newCourierCommand(e *env) *cobra.Command {
	var (
		f                                partyFlags
		area                             areaFlags
		c                                courier.Courier
		fee, perPack, surge, hours, peak string
	)
	cmd := &cobra.Command{
		Use: "courier --currency CODE", Short: "Offer and book slots for bringing a grocer's order to the door",
		Example: "  cookwala provider serve courier --currency USD --fee 2 --per-pack 0.10 --surge 4.20 --peak 17:00-19:00",
	}
	area.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&fee, "fee", "0", "the `amount` for a delivery")
	flags.StringVar(&perPack, "per-pack", "0", "the `amount` more for each pack")
	flags.StringVar(&surge, "surge", "0", "the `amount` more for a slot in the peak")
	flags.StringVar(&peak, "peak", "", "the `period` of each day that has the surge, such as 17:00-19:00")
	flags.StringVar(&hours, "hours", "", "deliver only in this `period` of each day, such as 09:00-21:00")
	flags.StringVar(&f.zone, sheettable.ZoneFlag, "", "the time `zone` of those periods, such as Africa/Cairo (default: this computer's)")
	flags.DurationVar(&c.Lead, "lead", 20*time.Minute, "the `time` from the grocer to the door")
	flags.DurationVar(&c.Every, "every", courier.UsualEvery, "the `time` between slots")
	flags.IntVar(&c.Capacity, "capacity", courier.UsualCapacity, "the most `bookings` in one slot")
	flags.BoolVar(&c.Simulate, "simulate", false, simulateUsage)
	cmd.MarkFlagsRequiredTogether("surge", "peak")
	return f.serving(e, cmd, 7887, func(context.Context) (casting, error) {
		options, err := f.options()
		var errs [6]error
		c.Currency, c.Zone = f.currency, cmp.Or(options.Zone, time.Local)
		c.Fee, errs[0] = f.amount("fee", fee)
		c.PerPack, errs[1] = f.amount("per-pack", perPack)
		c.Surge, errs[2] = f.amount("surge", surge)
		c.Hours.From, c.Hours.To, errs[3] = parsePeriod("hours", hours)
		c.Peak.From, c.Peak.To, errs[4] = parsePeriod("peak", peak)
		c.Area, errs[5] = area.read()
		switch err = cmp.Or(err, cmp.Or(errs[:]...)); {
		case err != nil:
		case c.Lead < 0 || c.Lead > 24*time.Hour:
			err = usageErrorf("--lead takes up to a day, such as 20m")
		case c.Every < 5*time.Minute || c.Every > 12*time.Hour || c.Every%time.Minute != 0:
			err = usageErrorf("--every takes whole minutes, from 5m to 12h")
		case c.Capacity < 1:
			err = usageErrorf("--capacity takes 1 or more")
		}
		return func(_ context.Context, n *app.Node, _ string) (provider.Role, error) { return n.Courier(c), nil }, err
	})
}

func newOrchestratorCommand(e *env) *cobra.Command {
	var f partyFlags
	cmd := f.serving(e, &cobra.Command{
		Use: "orchestrator --peer URL=KEY", Short: "Carry sealed letters to the providers that you name, and try the next if one fails",
		Example: "  cookwala provider serve orchestrator --peer https://planner.example=planner.pub.json",
	}, 7888, func(context.Context) (casting, error) { return asRole(nil), nil })
	_ = cmd.MarkFlagRequired("peer") // it exists
	return cmd
}
