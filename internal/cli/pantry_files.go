package cli

import (
	"fmt"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/pantry"
)

func newPantryImportCommand(e *env) *cobra.Command {
	return e.pantryCommand(&cobra.Command{
		Use: "import FILE", Short: "Take in an Inventory document", Args: cobra.ExactArgs(1),
		Long: "Take in all of an Inventory document, or none. An item replaces the one with its id,\nand items that the document does not name stay.",
	}, "{added, changed, emptied}", func(p *pantryCall, args []string) error {
		doc, err := e.open(args[0])
		if err != nil {
			return err
		}
		// The hub checks too, but cannot name the file.
		if _, err := pantry.Decode[pantry.Inventory](doc); err != nil {
			return err
		}
		var n pantry.Imported
		if err := p.send(http.MethodPost, "", doc.Bytes(), &n); err != nil {
			return fmt.Errorf("%s: %w", doc.Name(), err)
		}
		return p.print(n, fmt.Sprintf("Items added: %d, changed: %d, emptied: %d.\n", n.Added, n.Changed, n.Emptied))
	})
}

func newPantryExportCommand(e *env) *cobra.Command {
	return e.pantryCommand(&cobra.Command{
		Use: "export", Short: "Print the pantry as an Inventory document", Args: cobra.NoArgs,
		Example: "  cookwala pantry export > inventory.json",
	}, "", func(p *pantryCall, _ []string) error {
		var inventory pantry.Inventory
		if err := p.send(http.MethodGet, "", nil, &inventory); err != nil {
			return err
		}
		return e.printJSON(inventory)
	})
}

func newPantryRecallsCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "recalls FILE", Short: "Take in product recalls, and list the items that they touch", Args: cobra.MaximumNArgs(1),
		Long: `Take in openFDA's food enforcement JSON, zipped or not and up to 64 MiB, or a
signed Recall of products. The hub keeps them, for items added later too. It
fetches nothing itself.`,
		Example: "  cookwala pantry recalls food-enforcement-0001-of-0001.json.zip",
	}
	forget := cmd.Flags().Bool("forget", false, "forget those that came from openFDA, in place of FILE")
	return e.pantryCommand(cmd, "{read, skipped, affected}", func(p *pantryCall, args []string) error {
		if *forget == (len(args) == 1) {
			return usageErrorf("give either a file of recalls or --forget")
		} else if *forget {
			return p.send(http.MethodDelete, "/recalls", nil, nil)
		}
		name, file, err := e.input(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		data, err := io.ReadAll(io.LimitReader(file, pantry.LargestFeed+1))
		if err != nil {
			return err
		}
		if len(data) > pantry.LargestFeed {
			return fmt.Errorf("%s is over the limit of %d MiB; ask openFDA for fewer recalls, such as those with the status Ongoing", name, pantry.LargestFeed>>20)
		}
		var report pantry.RecallReport
		if err := p.send(http.MethodPost, "/recalls", data, &report); err != nil {
			return fmt.Errorf("%s: %w", document.Printable(name), err)
		}
		text := fmt.Sprintf("Recalls read: %d.", report.Read)
		if report.Skipped > 0 {
			text += fmt.Sprintf(" Results that are about no food: %d.", report.Skipped)
		}
		if len(report.Affected) == 0 {
			return p.print(report, text+" No item matches. Those with a barcode or a brand are the surest to be found.\n")
		}
		return p.print(report, text+"\n\n"+entriesText(report.Affected))
	})
}
