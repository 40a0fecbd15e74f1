package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

func newHouseholdCommand(e *env) *cobra.Command {
	return group("household", "Look after the facts that a hub keeps of its home",
		newHouseholdShowCommand(e), newHouseholdImportCommand(e), newHouseholdExportCommand(e), newHouseholdViewCommand(e),
		newHouseholdLeftCommand(e), newHouseholdWithdrawCommand(e), newHouseholdEraseCommand(e),
	)
}

var errEmptyReply = errors.New("the hub's reply is empty; is --hub the address of a cookwala hub?")

// atHome makes one call of a hub's household API. The body may be nil.
func (f *remoteFlags) atHome(ctx context.Context, method, path string, body any) (reply *document.Document, err error) {
	var data []byte
	if doc, ok := body.(*document.Document); ok {
		data = doc.Canonical()
	} else if body != nil {
		if data, err = document.Marshal(body); err != nil {
			return nil, err
		}
	}
	err = f.call(func(hub *client.Client) (err error) {
		reply, err = hub.Household(ctx, method, path, data)
		return err
	})
	return reply, err
}

// showing completes a command that reads one path, and prints it as JSON or in words.
func showing[T any](e *env, cmd *cobra.Command, path func(args []string) string, words func(*T) string) *cobra.Command {
	var (
		remote remoteFlags
		asJSON bool
	)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reply, err := remote.atHome(cmd.Context(), http.MethodGet, path(args), nil)
		if err != nil || reply == nil {
			return cmp.Or(err, errEmptyReply)
		}
		if asJSON {
			return e.printJSON(document.Raw(reply.Bytes()))
		}
		v := new(T)
		if err := reply.Decode(v); err != nil {
			return err
		}
		_, err = io.WriteString(e.stdout, words(v))
		return err
	}
	remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the hub's reply")
	return cmd
}

func newHouseholdShowCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{Use: "show", Short: "List the facts and the consents", Args: cobra.NoArgs}
	return showing(e, cmd, func([]string) string { return "/context" }, func(c *facet.Context) string {
		var facts, grants table
		facts.row("FACT\tTYPE\tABOUT\tVALUE\tNOTE")
		for _, f := range c.Facets {
			facts.printableRow(f.ID, strings.TrimPrefix(f.Type, "cw.facet."), f.Subject, document.Clip(oneLine(f.Value), 60), noteOn(f, time.Now()))
		}
		grants.row("CONSENT\tTO\tFOR\tIN FORCE")
		for _, g := range c.Consents {
			grants.printableRow(g.ID, strings.TrimSpace(string(g.Role)+" "+g.Recipient), g.Purpose, map[bool]string{true: "yes", false: "no"}[g.InForce(time.Now())])
		}
		return facts.String() + "\n" + grants.String()
	})
}

func oneLine(value document.Raw) string {
	value = value.Clone()
	_ = value.Compact() // what is not JSON is shown as it is
	return string(value)
}

func noteOn(f facet.Facet, now time.Time) string {
	var notes []string
	if f.HeldBack {
		notes = append(notes, "held back")
	}
	switch fact, wrong := facet.Read(f); {
	case wrong != nil, fact.Unread:
		notes = append(notes, "the value cannot be read")
	case fact.Stale(now) && fact.Holds(now):
		notes = append(notes, "stale, and still applied")
	case fact.Stale(now):
		notes = append(notes, "stale")
	}
	return strings.Join(notes, "; ")
}

func newHouseholdViewCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{Use: "view ROLE", Short: "Show the most that a grocer, a planner or another role could be told", Args: cobra.ExactArgs(1)}
	return showing(e, cmd, func(args []string) string { return "/views/" + url.PathEscape(args[0]) }, viewText)
}

func newHouseholdLeftCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{Use: "left", Short: "List what has left the home, and to whom", Args: cobra.NoArgs}
	return showing(e, cmd, func([]string) string { return "/departures" }, func(departures *[]household.Departure) string {
		var rows table
		rows.row("WHEN\tTO\tFOR\tWHAT")
		for _, d := range *departures {
			var what []string
			for _, c := range d.Constraints {
				what = append(what, string(c.Type))
			}
			for _, shown := range d.Disclosed {
				what = append(what, shown.Type)
			}
			if told := d.Signal; told != nil && told.Week != "" {
				what = append(what, "the region "+told.Region, "grams by class for the week of "+told.Week)
			} else if told != nil {
				what = append(what, "the region "+told.Region)
			}
			if d.Errand != nil {
				what = append(what, errandWords(d.Errand)...)
			}
			if d.Answer != nil {
				what = append(what, strings.TrimSpace("a yes or no "+d.Answer.Food))
			}
			rows.printableRow(d.At.Format(time.RFC3339), strings.TrimSpace(string(d.Role)+" "+d.Recipient), d.Purpose, strings.Join(what, ", "))
		}
		return rows.String()
	})
}

func errandWords(e *household.Errand) (what []string) {
	switch {
	case e.Meal:
		what = append(what, "a meal's servings, time and budget", fmt.Sprintf("%d foods in the pantry", len(e.Foods)))
	case len(e.Foods) > 0:
		what = append(what, strings.TrimSpace(fmt.Sprintf("%d foods to buy %s", len(e.Foods), e.Area)))
	case e.Area != "":
		what = append(what, "the area "+e.Area)
	}
	if e.Address {
		what = append(what, "the delivery address")
	}
	if e.Dish {
		what = append(what, "the wish's words for the dish")
	}
	for _, t := range e.Wished {
		what = append(what, "the wish's "+string(t))
	}
	return what
}

func newHouseholdImportCommand(e *env) *cobra.Command {
	var remote remoteFlags
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Add the facts of a context, an export or a list of facets",
		Long: `Add one facet, or the facts of a list, a context or an export, replacing those with
the same ids. If any is wrong, none is added. A context brings its consents and its
retention too, and needs the owner's token.

The console asks for the same in plain words, under Household.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			path := "/context"
			if inner := doc.At("/context"); inner != nil {
				doc, err = document.Parse(doc.Name()+" (its context)", inner)
			} else if _, isList := doc.Value().([]any); isList || doc.At("/facet") != nil {
				path = "/facets"
				doc, err = facetList(doc)
			}
			if err == nil && path == "/context" { // here, where a problem can be given its line
				err = conformance.ValidateAs(conformance.KindHousehold, doc).Err()
			}
			if err != nil {
				return err
			}
			if _, err := remote.atHome(cmd.Context(), http.MethodPut, path, doc); err != nil {
				return err
			}
			return e.warnOfDoubts(cmd.Context(), &remote)
		},
	}
	remote.register(cmd, usualRetryFor)
	return cmd
}

// facetList gives one facet, or a list of them, as a list. It checks their shape
// here, where a problem can be given its line.
func facetList(doc *document.Document) (*document.Document, error) {
	list, isList := doc.Value().([]any)
	if !isList {
		if flaw := facet.Misshapen(doc.Value()); flaw != nil {
			return nil, flaw.In(doc)
		}
		return document.Of(doc.Name(), []document.Raw{doc.Canonical()})
	}
	for n, tree := range list {
		if flaw := facet.Misshapen(tree); flaw != nil {
			return nil, flaw.Under(n).In(doc)
		}
	}
	return doc, nil
}

func (e *env) warnOfDoubts(ctx context.Context, remote *remoteFlags) error {
	var doubts []household.Doubt
	reply, err := remote.atHome(ctx, http.MethodGet, "/doubts", nil)
	if err == nil && reply != nil {
		err = reply.Decode(&doubts)
	}
	fmt.Fprintln(e.stdout, "Imported.")
	for _, d := range doubts {
		what := map[bool]string{true: "still applied", false: "not applied"}[d.Holds]
		fmt.Fprintln(e.stderr, document.Printable(fmt.Sprintf("%s (%s) is %s, and %s.", d.ID, d.Type, d.Why, what)))
	}
	return err
}

func newHouseholdExportCommand(e *env) *cobra.Command {
	var remote remoteFlags
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print all that the home has, but its memory of mishaps",
		Long:  "Print all that the home has, but its memory of mishaps. The copy is not encrypted, and no erasure reaches it.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			reply, err := remote.atHome(cmd.Context(), http.MethodGet, "/export", nil)
			if err != nil || reply == nil {
				return err
			}
			return e.printJSON(document.Raw(reply.Bytes()))
		},
	}
	remote.register(cmd, usualRetryFor)
	return cmd
}

func newHouseholdWithdrawCommand(e *env) *cobra.Command {
	var remote remoteFlags
	cmd := &cobra.Command{
		Use:   "withdraw CONSENT",
		Short: "End a consent at once",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := remote.atHome(cmd.Context(), http.MethodDelete, "/consents/"+url.PathEscape(args[0]), nil); err != nil {
				return err
			}
			_, err := fmt.Fprintln(e.stdout, "Withdrawn.")
			return err
		},
	}
	remote.register(cmd, usualRetryFor)
	return cmd
}

func newHouseholdEraseCommand(e *env) *cobra.Command {
	var (
		remote remoteFlags
		yes    bool
	)
	cmd := &cobra.Command{
		Use:   "erase SCOPE [TARGET] --yes",
		Short: "Erase one fact, a family, all facts, the mishaps or everything",
		Example: `  cookwala household erase facet f-allergy-1 --yes
  cookwala household erase family household.health --yes
  cookwala household erase all --yes`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !yes {
				return usageErrorf("an erasure cannot be undone, and an erased allergy no longer blocks; add --yes to go on")
			}
			asked := map[string]string{"scope": args[0], "target": strings.Join(args[1:], "")}
			if _, err := remote.atHome(cmd.Context(), http.MethodPost, "/erase", asked); err != nil {
				return err
			}
			_, err := fmt.Fprintln(e.stdout, "Erased. Earlier backups and exports still have it.")
			return err
		},
	}
	remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&yes, "yes", false, "erase it")
	return cmd
}
