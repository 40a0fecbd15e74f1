package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// orderFlags say what to cook a recipe on and under what conditions. A dry run
// takes the same ones as a run, so that its answer holds for the run.
type orderFlags struct {
	device                            string
	limits, allergens                 []string
	humanPresent, noModel, vulnerable bool
	servings, altitude                floatFlag
	now                               nowFlag
	house                             houseFlags
}

// Kitchens lie between the shore of the Dead Sea and the highest camps.
const lowestM, highestM = -500, 6000

func (f *orderFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.device, "device", cookbook.DefaultDevice, "a capability `manifest`: a path or a bundled name")
	f.registerConditions(cmd)
}

func (f *orderFlags) registerConditions(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.humanPresent, "human-present", f.humanPresent, "a person is within reach throughout")
	flags.BoolVar(&f.noModel, "no-model", false, "do not verify a step by an estimate")
	flags.BoolVar(&f.vulnerable, "vulnerable", false, "a diner is very young, old, pregnant or ill: eggs are cooked to 71 °C")
	flags.Var(&f.servings, "servings", "how many to cook for (default: the recipe's yield)")
	flags.StringSliceVar(&f.allergens, "block-allergen", nil, "refuse a recipe that may hold this `allergen`; can be repeated")
	flags.StringArrayVar(&f.limits, "limits", nil, "a SafetyLimits `file` to enforce as well as the default pack; can be repeated")
	flags.Var(&f.altitude, "altitude", "the kitchen's height above sea level, in metres")
	flags.Var(&f.now, "now", nowUsage)
	f.house.register(cmd)
}

func (f *orderFlags) check(cmd *cobra.Command) error {
	switch {
	case cmd.Flags().Changed("servings") && f.servings <= 0:
		return usageErrorf("--servings must be above 0")
	case cmd.Flags().Changed("block-allergen") && len(f.allergens) == 0:
		return usageErrorf("--block-allergen needs the name of an allergen")
	}
	return checkAltitude(f.altitude)
}

func checkAltitude(m floatFlag) error {
	if m < lowestM || m > highestM {
		return usageErrorf("--altitude must be from %d to %d metres", lowestM, highestM)
	}
	return nil
}

// order reads the documents that the flags and the recipe argument name.
func (e *env) order(cmd *cobra.Command, recipeArg string, f *orderFlags) (cook.Order, error) {
	if err := f.check(cmd); err != nil {
		return cook.Order{}, err
	}
	if inputs := append([]string{recipeArg, f.device}, f.limits...); len(slices.DeleteFunc(inputs, func(arg string) bool { return arg != "-" })) > 1 {
		return cook.Order{}, usageErrorf("only one document can come from standard input")
	}
	recipe, err := e.openRecipe(cmd.Context(), recipeArg, f.house.data)
	if err != nil {
		return cook.Order{}, err
	}
	order, err := e.kitchenOrder(f.device, f.limits)
	order.Recipe, order.Servings, order.AllergenBlocks = recipe, float64(f.servings), f.allergens
	order.HumanPresent, order.NoModel, order.Vulnerable = f.humanPresent, f.noModel, f.vulnerable
	order.AltitudeM, order.Now = float64(f.altitude), f.now.Time().Truncate(time.Millisecond)
	return order, err
}

// kitchenOrder starts an order with its device and limits.
func (e *env) kitchenOrder(deviceArg string, limitsArgs []string) (order cook.Order, err error) {
	if order.Device, err = e.openOrBundled(deviceArg, "device", cookbook.Device, cookbook.DeviceNames); err != nil {
		return order, err
	}
	for _, arg := range limitsArgs {
		pack, err := e.openLimits(arg)
		if err != nil {
			return order, err
		}
		order.Limits = append(order.Limits, pack)
	}
	return order, nil
}

// openOrBundled prefers a file to a bundled document of the same name.
func (e *env) openOrBundled(arg, what string, bundled func(string) (*document.Document, bool), names func() []string) (*document.Document, error) {
	info, err := os.Stat(arg)
	isFile := err == nil && !info.IsDir()
	if doc, ok := bundled(arg); ok && !isFile {
		return doc, nil
	}
	if arg == "-" || !errors.Is(err, fs.ErrNotExist) {
		return e.open(arg)
	}
	missing := &document.Problem{File: arg, Severity: document.SeverityError, Message: "no such file or bundled " + what}
	if near, ok := document.Nearest(arg, names()); ok {
		missing.Suggestion = fmt.Sprintf("did you mean %q?", near)
	} else {
		missing.Suggestion = "the bundled ones are " + strings.Join(names(), ", ")
	}
	return nil, missing
}

// openLimits lets a pack be a fragment, with nothing but its list of limits.
// Each of those has to be sound: a misspelt limit would protect nobody.
func (e *env) openLimits(arg string) (*device.Limits, error) {
	doc, err := e.open(arg)
	if err != nil {
		return nil, err
	}
	pack, err := device.DecodeLimits(doc)
	if err != nil {
		return nil, err
	}
	excused := map[string]bool{
		"/core": pack.Core == "", "/kind": pack.Kind == "", "/id": pack.ID == "", "/version": pack.Version == "", "/disclaimer": pack.Disclaimer == "",
	}
	pack.ID, pack.Version = cmp.Or(pack.ID, "local"), cmp.Or(pack.Version, "0.0.0")
	for i := range pack.Limits {
		limit := &pack.Limits[i]
		excused[document.Pointer("limits", i, "source")] = limit.Source == ""
		excused[document.Pointer("limits", i, "action")] = limit.Action == ""
		limit.Action = cmp.Or(limit.Action, device.CutHeat)
	}
	problems := slices.DeleteFunc(conformance.ValidateAs(conformance.KindLimits, doc).Problems, func(p document.Problem) bool { return excused[p.Pointer] })
	for _, p := range problems {
		if p.Severity == document.SeverityWarning {
			e.report(&p)
		}
	}
	return pack, e.reportErrors(problems)
}

// reportErrors prints the problems that are errors, and refuses if there are any.
func (e *env) reportErrors(problems []document.Problem) error {
	var err error
	for _, p := range problems {
		if p.Severity == document.SeverityError {
			e.report(&p)
			err = errRefused
		}
	}
	return err
}
