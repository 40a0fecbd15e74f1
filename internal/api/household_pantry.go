package api

import (
	"net/http"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// A portion is some of an item, or all of it if Qty is left out.
type portion struct {
	Qty *recipe.Quantity `json:"qty,omitzero"`
}

// A storageReport may leave out the kind of a storage that the pantry knows.
type storageReport struct {
	ID    string             `json:"id"`
	Kind  pantry.StorageKind `json:"kind,omitzero"`
	TempC *float64           `json:"tempC,omitzero"`
}

// recallFile is openFDA's food enforcement JSON, or a signed Recall.
type recallFile struct {
	Results    []document.Raw      `json:"results,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

func (s *Server) pantryRoutes() []route {
	if s.Household == nil {
		return nil
	}
	const (
		path             = homePath + "/inventory"
		largestInventory = 4 << 20
	)
	p := s.Household.Pantry
	return []route{{
		method: "GET", path: path, name: "exportInventory", summary: "Get the pantry as an Inventory document.",
		home: keepers, gives: pantry.Inventory{},
		serve: readAtHome(func(*call) (pantry.Inventory, error) { return p.Export(), nil }),
	}, {
		method: "POST", path: path, name: "importInventory", summary: "Take in the storages and items of an Inventory document.",
		home: keepers, keyed: true, takes: pantry.Inventory{}, gives: pantry.Imported{},
		serve: inPantry(s, http.StatusOK, largestInventory, func(c *call, doc *document.Document) (any, error) { return p.Import(c.Context(), doc) }),
	}, {
		method: "GET", path: path + "/overview", name: "pantryOverview", summary: "List the items, those that need attention first, with what to reorder and what was used.",
		home: everyoneAtHome, gives: pantry.Overview{},
		serve: readAtHome(func(c *call) (pantry.Overview, error) {
			o := p.Overview()
			if !slices.Contains(keepers, c.Member) {
				o.ForEveryone()
			}
			return o, nil
		}),
	}, {
		method: "POST", path: path + "/items", name: "addItem", summary: "Add an item, which needs a name and a qty.",
		home: keepers, keyed: true, takes: pantry.Change{}, gives: pantry.Entry{}, status: http.StatusCreated,
		serve: pantryChange(s, http.StatusCreated, func(c *call, change pantry.Change) (any, error) { return p.Add(c.Context(), change) }),
	}, {
		method: "POST", path: path + "/items/{id}", name: "changeItem", summary: "Change, move or open an item.",
		home: keepers, keyed: true, takes: pantry.Change{}, gives: pantry.Entry{},
		serve: pantryChange(s, http.StatusOK, func(c *call, change pantry.Change) (any, error) {
			return p.Change(c.Context(), c.PathValue("id"), change)
		}),
	}, {
		method: "POST", path: path + "/items/{id}/use", name: "useItem", summary: "Use some or all of an item.",
		home: keepers, keyed: true, takes: portion{}, status: http.StatusNoContent,
		serve: pantryChange(s, http.StatusNoContent, func(c *call, some portion) (any, error) {
			return nil, p.Use(c.Context(), c.PathValue("id"), some.Qty)
		}),
	}, {
		method: "POST", path: path + "/items/{id}/discard", name: "discardItem", summary: "Count some or all of an item as waste.",
		home: keepers, keyed: true, takes: portion{}, status: http.StatusNoContent,
		serve: pantryChange(s, http.StatusNoContent, func(c *call, some portion) (any, error) {
			return nil, p.Discard(c.Context(), c.PathValue("id"), some.Qty)
		}),
	}, {
		method: "DELETE", path: path + "/items/{id}", name: "removeItem", summary: "Erase an item, as neither used nor wasted.",
		home: keepers, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, id string) error { return p.Remove(c.Context(), id) }),
	}, {
		method: "POST", path: path + "/storages", name: "reportStorage", summary: "Describe a storage, or report its temperature.",
		home: keepers, who: devices, keyed: true, takes: storageReport{}, status: http.StatusNoContent,
		serve: pantryChange(s, http.StatusNoContent, func(c *call, r storageReport) (any, error) {
			return nil, p.SetStorage(c.Context(), pantry.Storage{ID: r.ID, Kind: r.Kind, TempC: r.TempC})
		}),
	}, {
		method: "DELETE", path: path + "/uses/{id}", name: "undoUse", summary: "Put back what a recent run or use took.",
		home: keepers, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, id string) error { return p.Undo(c.Context(), id) }),
	}, {
		method: "DELETE", path: path + "/reorder/{id}", name: "dismissReorder", summary: "Take a food off the list to reorder.",
		home: keepers, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, id string) error { return p.Dismiss(c.Context(), id) }),
	}, {
		method: "POST", path: path + "/recalls", name: "importRecalls", summary: "Take in openFDA's food enforcement JSON, zipped or not, or a signed Recall of products.",
		home: keepers, takes: recallFile{}, gives: pantry.RecallReport{}, serve: s.importRecalls,
	}, {
		method: "DELETE", path: path + "/recalls", name: "forgetRecalls", summary: "Forget the recalls that came from openFDA.",
		home: adults, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, _ string) error { return p.ForgetRecalls(c.Context()) }),
	}}
}

// inPantry serves a change once, given its body as a document.
func inPantry(s *Server, status int, limit int64, work func(*call, *document.Document) (any, error)) func(http.ResponseWriter, *call) error {
	return onceAtHome(s, status, limit, func(c *call, body *document.Raw) (any, error) {
		doc, err := document.Parse("body", *body)
		if err != nil {
			return nil, invalid(err)
		}
		return work(c, doc)
	})
}

// pantryChange refuses a misspelt member, since a "qty" that is overlooked would mean "all of it".
func pantryChange[In any](s *Server, status int, work func(*call, In) (any, error)) func(http.ResponseWriter, *call) error {
	return inPantry(s, status, smallBody, func(c *call, doc *document.Document) (any, error) {
		in, err := pantry.Decode[In](doc)
		if err != nil {
			return nil, err
		}
		return work(c, in)
	})
}

// importRecalls needs no key: a recall that comes again replaces itself.
func (s *Server) importRecalls(w http.ResponseWriter, c *call) error {
	file, err := c.body(pantry.LargestFeed)
	if err != nil {
		return err
	}
	report, err := s.Household.Pantry.AddRecalls(c.Context(), file)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, report)
}
