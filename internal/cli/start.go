package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/recipe"
)

type startFlags struct {
	remoteFlags
	servings                     floatFlag
	allergens                    []string
	mandate, device              string
	humanPresent, follow, asJSON bool
}

func newStartCommand(e *env) *cobra.Command {
	var f startFlags
	cmd := &cobra.Command{
		Use:   "start RECIPE",
		Short: "Ask a hub to cook a recipe",
		Long: `Ask a hub to cook a recipe.

RECIPE is the name of one that the hub holds, cw:NAME:ID or URL#ID for one of a
catalog that it follows, or a file. Only a file's id and hash are sent, so the
hub must hold that very revision.

The exit code is 1 for a refusal and, with --follow, for a run that does not
complete. Interrupting --follow does not stop the run.`,
		Example: `  cookwala start tomato-soup --human-present --follow
  cookwala start soup.cookwala.json --servings 6 --block-allergen sesame`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, options, err := e.startRequest(cmd, &f)
			if err != nil {
				return err
			}
			return f.call(func(hub *client.Client) (err error) {
				if request.Recipe, request.RecipeHash, err = e.revisionAt(cmd.Context(), hub, args[0]); err != nil {
					return err
				}
				return e.start(cmd.Context(), hub, request, options, &f)
			})
		},
	}
	f.register(cmd, usualRetryFor)
	flags := cmd.Flags()
	flags.BoolVar(&f.humanPresent, "human-present", false, "a person is within reach throughout")
	flags.Var(&f.servings, "servings", "how many to cook for (default: the recipe's yield)")
	flags.StringSliceVar(&f.allergens, "block-allergen", nil, "refuse a recipe that may hold this `allergen`; can be repeated")
	flags.StringVar(&f.mandate, "mandate", "", "ask as the agent of the mandate in this `file`")
	flags.StringVar(&f.device, "on", "", "the `id` of the hub's device to cook on (default: the first that is free and able)")
	flags.BoolVar(&f.follow, "follow", false, "show the run until it ends")
	flags.BoolVar(&f.asJSON, "json", false, "print the ExecutionStatus")
	return cmd
}

// startRequest returns all of a request but its recipe.
func (e *env) startRequest(cmd *cobra.Command, f *startFlags) (request execution.Request, options []client.StartOption, err error) {
	if err := (&orderFlags{servings: f.servings, allergens: f.allergens}).check(cmd); err != nil {
		return request, nil, err
	}
	request = execution.Request{RequestedBy: "person:local", Servings: float64(f.servings), AllergenBlocks: f.allergens}
	if f.humanPresent {
		options = append(options, client.HumanPresent())
	}
	if f.device != "" {
		options = append(options, client.OnDevice(f.device))
	}
	if cmd.Flags().Changed("mandate") {
		doc, terms, err := e.openMandate(f.mandate)
		if err != nil {
			return request, nil, err
		}
		request.RequestedBy, options = terms.Agent, append(options, client.UnderMandate(doc))
	}
	return request, options, nil
}

func (e *env) start(ctx context.Context, hub *client.Client, request execution.Request, options []client.StartOption, f *startFlags) error {
	status, err := hub.Start(ctx, request, options...)
	if err != nil {
		if problem, ok := errors.AsType[*client.Problem](err); !ok || problem.Status >= 500 {
			err = fmt.Errorf("%w\nThe run may have started all the same; 'cookwala status' will show it", err)
		}
		return err
	}
	if f.follow && !status.State.Final() {
		fmt.Fprintf(e.stderr, "Started %s.\n", document.Printable(status.ID))
		if status, err = e.follow(ctx, hub, status.ID); err != nil {
			return err
		}
	}
	if err := e.printStatus(status, f.asJSON); err != nil {
		return err
	}
	return unlessCompleted(status)
}

// unlessCompleted refuses if the run has ended in any other way.
func unlessCompleted(status *execution.Status) error {
	if status.State.Final() && status.State != execution.Completed {
		return errRefused
	}
	return nil
}

// revisionAt prefers a file to a recipe that the hub holds under the same name.
func (e *env) revisionAt(ctx context.Context, hub *client.Client, arg string) (id, hash string, err error) {
	var doc *document.Document
	info, err := os.Stat(arg)
	isName := arg != "-" && arg != "" && !strings.ContainsAny(arg, `/\`) && !strings.HasSuffix(arg, ".json")
	if ref, notOne := layout.ParseReference(arg); notOne == nil && ref.Base != "" {
		isName = true
	}
	if isName && (errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()) {
		doc, err = hub.Recipe(ctx, arg)
	} else {
		doc, err = e.open(arg)
	}
	if problem, ok := errors.AsType[*client.Problem](err); ok && problem.Status == http.StatusNotFound {
		return "", "", fmt.Errorf("%s is neither a file nor a recipe that the hub holds: %w", arg, err)
	} else if err != nil {
		return "", "", err
	}
	return revisionOf(doc)
}

// revisionOf returns the id and the hash that name one revision of a recipe.
func revisionOf(doc *document.Document) (id, hash string, err error) {
	r, err := recipe.Decode(doc)
	if err != nil {
		return "", "", err
	}
	if r.ID == "" {
		return "", "", new(doc.Problem("/id", "a recipe needs an id to be known by"))
	}
	return r.ID, doc.Hash(), nil
}
