package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

func newPantryCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pantry",
		Short: "Keep track of the food at home",
		Long: `Keep track of the food at home, on a hub. It needs a token with a household role.

ITEM is an item's id or, if the pantry has only one of that food, its name.
AMOUNT is such as 500g, 1.5l, 2lb, 2x400g or, for pieces, 6.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		newPantryListCommand(e), newPantryAddCommand(e), newPantryChangeCommand(e), newPantryMoveCommand(e),
		newPantryTakeCommand(e, "use", "Use some or all of an item", "Used"),
		newPantryTakeCommand(e, "discard", "Throw some or all of an item away, and count it as waste", "Discarded"),
		newPantryRemoveCommand(e), newPantryUndoCommand(e), newPantryStorageCommand(e),
		newPantryImportCommand(e), newPantryExportCommand(e), newPantryRecallsCommand(e),
	)
	return cmd
}

// A pantryCall is one command's dealings with a hub's pantry.
type pantryCall struct {
	*env
	ctx    context.Context
	hub    *client.Client
	asJSON bool
}

// pantryCommand gives a command the flags that reach a hub, and --json if it has a result to print.
func (e *env) pantryCommand(cmd *cobra.Command, printsJSON string, run func(p *pantryCall, args []string) error) *cobra.Command {
	var remote remoteFlags
	p := &pantryCall{env: e}
	remote.register(cmd, usualRetryFor)
	if printsJSON != "" {
		cmd.Flags().BoolVar(&p.asJSON, "json", false, "print "+printsJSON)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return remote.call(func(hub *client.Client) error {
			p.ctx, p.hub = cmd.Context(), hub
			return run(p, args)
		})
	}
	return cmd
}

// send takes a body as bytes or as a value to encode, and decodes the reply into another.
func (p *pantryCall) send(method, path string, body, reply any) (err error) {
	data, isBytes := body.([]byte)
	if body != nil && !isBytes {
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	doc, err := p.hub.Household(p.ctx, method, "/inventory"+path, data)
	if err != nil || reply == nil {
		return err
	}
	if doc == nil {
		return errors.New("the hub has done this, and restarted before it could say how it went; see 'cookwala pantry list'")
	}
	return doc.Decode(reply)
}

func (p *pantryCall) print(result any, text string) error {
	if p.asJSON {
		return p.printJSON(result)
	}
	_, err := io.WriteString(p.stdout, text)
	return err
}

func (p *pantryCall) overview() (o pantry.Overview, err error) {
	err = p.send(http.MethodGet, "/overview", nil, &o)
	return o, err
}

// find returns the item that a person means, and its path.
func (p *pantryCall) find(meant string) (pantry.Item, string, error) {
	o, err := p.overview()
	if err != nil {
		return pantry.Item{}, "", err
	}
	key := ingredient.StockKey(meant)
	found := slices.DeleteFunc(slices.Clone(o.Entries), func(e pantry.Entry) bool { return e.Item.ID != meant })
	if len(found) == 0 {
		found = slices.DeleteFunc(o.Entries, func(e pantry.Entry) bool {
			return e.Item.Food().Key != key && !strings.EqualFold(e.Item.Label, meant) || key == ""
		})
	}
	switch len(found) {
	case 0:
		return pantry.Item{}, "", fmt.Errorf("the pantry has no %.80q; 'cookwala pantry list' shows what it has", meant)
	case 1:
		return found[0].Item, "/items/" + url.PathEscape(found[0].Item.ID), nil
	}
	return pantry.Item{}, "", fmt.Errorf("%d items are %.80q; give the id of one\n%s", len(found), meant, strings.TrimSpace(entriesText(found)))
}

func newPantryListCommand(e *env) *cobra.Command {
	return e.pantryCommand(&cobra.Command{
		Use: "list", Short: "List the food at home, what needs attention first", Args: cobra.NoArgs,
	}, "the items with their flags, what to reorder, recent uses and weekly waste", func(p *pantryCall, _ []string) error {
		o, err := p.overview()
		if err != nil {
			return err
		}
		text := "The pantry is empty. Add to it with 'cookwala pantry add'.\n"
		if len(o.Entries) > 0 {
			text = entriesText(o.Entries)
		}
		var rest table
		for _, need := range o.Reorder {
			rest.printableRow("Reorder:", fmt.Sprintf("%s (%s)", inEnglish(need.Names), strings.ReplaceAll(string(need.Why), "_", " ")))
		}
		for _, use := range o.Recent {
			var took []string
			for _, t := range use.Took {
				took = append(took, fmt.Sprintf("%s (%s)", inEnglish(t.Names), amountText(t.Qty)))
			}
			rest.printableRow("Can undo:", use.ID+": "+strings.Join(took, ", "))
		}
		if rest != nil {
			text += "\n" + rest.String()
		}
		return p.print(o, text)
	})
}

func inEnglish(names document.LangMap) string { return ingredient.Pick(names, "en").Text }

func amountText(q *recipe.Quantity) string {
	if q == nil {
		return "amount unknown"
	}
	return strconv.FormatFloat(cmp.Or(math.Round(q.Value*1000)/1000, q.Value), 'f', -1, 64) + " " + string(q.Unit)
}

var flagWords = map[pantry.Flag]string{
	pantry.Recalled: "RECALLED: do not eat", pantry.Spoiled: "TOO LONG OUT OF THE COLD: discard", pantry.Expired: "PAST ITS DATE: discard",
	pantry.CheckLot: "CHECK THE LOT", pantry.SimilarRecalled: "check the brand: one has been recalled",
	pantry.Warming: "out of the cold", pantry.UseSoon: "use soon", pantry.KeepFromPets: "keep from pets",
}

func entriesText(entries []pantry.Entry) string {
	var rows, notices table
	rows.row("ID\tFOOD\tAMOUNT\tWHERE\tUSE BY\tNOTE")
	for _, e := range entries {
		var notes []string
		for _, flag := range e.Flags {
			note := flagWords[flag]
			if left, err := e.WarmLeft.Value(); flag == pantry.Warming && err == nil {
				note += fmt.Sprintf(", %.0f min left", left.Minutes())
			}
			notes = append(notes, note)
		}
		if e.Reorder {
			notes = append(notes, "reorder")
		}
		amount := amountText(&e.Item.Qty)
		if e.Item.Estimated {
			amount = "about " + amount
		}
		rows.printableRow(e.Item.ID, inEnglish(e.Names), amount, e.Item.Storage, string(e.UseBy), strings.Join(notes, "; "))
		for _, r := range e.Recalls {
			notices.printableRow(e.Item.ID+":", fmt.Sprintf("recall %s by %s of %s [%s] %s", r.ID, r.Issuer, r.Product, cmp.Or(r.Codes, "no codes given"), r.Reason))
		}
	}
	if notices == nil {
		return rows.String()
	}
	return rows.String() + "\n" + notices.String()
}
