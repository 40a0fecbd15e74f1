package console

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/importer"
	"github.com/cookwala/cookwala/internal/cookbook/importer/fetch"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/loose"
)

func (c *Console) importPages() []page {
	return []page{
		{pattern: "GET /import", who: cooks, serve: func(v *visit) error { return v.showImport(importForm{}) }},
		{pattern: "POST /import", who: cooks, serve: previewImport, limit: importer.LargestInput},
		// Encoding may make a form three times the size of its text.
		{pattern: "POST /import/save", who: cooks, serve: c.saveImport, limit: 4 * cookbook.LargestOwnSize},
		{pattern: "GET /recipes/{recipe}/export/{format}", who: viewers, serve: exportRecipe},
	}
}

// mayFetch keeps whoever can open the page from reading the home network through the hub.
var mayFetch = fetch.Public

type importForm struct {
	Address, Text string
	// Way is the form that was sent: address, file or text.
	Way   string
	Fault *trouble
}

func (v *visit) showImport(form importForm) error {
	return v.show("import", v.T("Import a recipe"), form)
}

func (v *visit) refuseImport(form importForm, err error) error {
	if form.Fault = importFault(err); form.Fault == nil {
		return err
	}
	v.status = form.Fault.Status
	return v.showImport(form)
}

func previewImport(v *visit) error {
	form := importForm{Address: strings.TrimSpace(v.PostFormValue("address")), Text: v.PostFormValue("text")}
	result, err := v.readImport(&form)
	if err != nil {
		return v.refuseImport(form, err)
	}
	return v.showPreview(importPreview{Result: result})
}

func (v *visit) readImport(form *importForm) (*importer.Result, error) {
	if file, header, err := v.FormFile("file"); err == nil {
		defer file.Close()
		form.Way = "file"
		return importer.Read(file, importer.Options{File: header.Filename})
	}
	if form.Address == "" {
		form.Way = "text"
		return importer.Read(strings.NewReader(form.Text), importer.Options{})
	}
	form.Way = "address"
	address := form.Address
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	page, err := fetch.Get(v.Context(), address, importer.LargestInput+1, mayFetch)
	if err != nil {
		return nil, err
	}
	return importer.Read(bytes.NewReader(page.Body), importer.Options{URL: page.URL, MediaType: page.MediaType})
}

var importFaults = []struct {
	cause   error
	message string
}{
	{importer.ErrEmpty, msg("There was nothing to read. Give an address, a file or some text.")},
	{importer.ErrTooLarge, msg("That is over the limit of 8 MiB.")},
	{loose.ErrTooMany, msg("That holds too much data to be one recipe. Export the recipe by itself.")},
	{importer.ErrNotText, msg("That is not text. If it is an archive, unpack it and choose the recipe's file.")},
	{importer.ErrBrokenJSON, msg("The recipe's data is broken or cut short.")},
	{importer.ErrNoRecipe, msg("No recipe was found in that. It has to be in one of the formats above.")},
	{draft.ErrNoIngredients, msg("That recipe has no ingredients.")},
	{draft.ErrNoSteps, msg("That recipe has no steps.")},
	{draft.ErrTooLong, msg("That recipe is too long. The limits are 300 ingredients, 500 steps and 256 KiB of text.")},
	{cookbook.ErrTooLarge, msg("That recipe is over the limit of 512 KiB.")},
	{cookbook.ErrTaken, msg("Another recipe here has the same id.")},
	{cookbook.ErrFull, msg("There is no room for another recipe of your own. Delete one first.")},
	{fetch.ErrNotWeb, msg("That is not the address of a web page.")},
	{fetch.ErrNotAllowed, msg("The hub fetches only public addresses, and none on the home network. Save the page and choose its file.")},
	{fetch.ErrUnreachable, msg("The page could not be fetched. Check the address, or save the page and choose its file.")},
	{importer.ErrUnchangeable, msg("That recipe can only be saved as it is.")},
	{importer.ErrInvalid, msg("That is not a valid Cookwala recipe.")},
}

// importFault is nil for an error that is none of the person's doing.
func importFault(err error) *trouble {
	for _, f := range importFaults {
		if errors.Is(err, f.cause) {
			detail := strings.TrimPrefix(strings.TrimPrefix(err.Error(), f.cause.Error()), ": ")
			return &trouble{http.StatusUnprocessableEntity, f.message, detail}
		}
	}
	return nil
}

// An importPreview carries its recipe in the form, so that the hub keeps nothing until it is saved.
type importPreview struct {
	*importer.Result
	Ingredients []previewLine
	Steps       []previewStep
	AskServings bool
	Servings    string
	Fault       *trouble
}

type previewLine struct {
	Heading, Written, Amount phrase
	Unread                   bool
}

type previewStep struct{ Heading, Text phrase }

func (p importPreview) Document() string { return string(p.Doc.Bytes()) }

func (v *visit) showPreview(p importPreview) error {
	d := draft.Of(p.Recipe, v.lang.String())
	for n, line := range d.Ingredients {
		row := previewLine{Heading: phrase{d.Lang, line.Heading}, Written: phrase{d.Lang, line.Written}}
		row.Amount = phrase(ingredient.Amount(p.Recipe, &p.Recipe.Ingredients[n], v.lang.String()))
		row.Unread = row.Amount.Text == "" && !p.Recipe.Ingredients[n].ToTaste
		p.Ingredients = append(p.Ingredients, row)
	}
	for _, step := range d.Steps {
		p.Steps = append(p.Steps, previewStep{phrase{d.Lang, step.Heading}, phrase{d.Lang, step.Text}})
	}
	if p.AskServings = draft.YieldIsUnstated(p.Recipe); p.Fault != nil {
		v.status = p.Fault.Status
	}
	return v.show("import-preview", v.T("Check what was read"), p)
}

func (c *Console) saveImport(v *visit) error {
	servings, isNumber := v.number("servings")
	p := importPreview{Servings: strings.TrimSpace(v.FormValue("servings"))}
	if p.Servings != "" && (!isNumber || servings <= 0 || servings > draft.MostServings) {
		servings, p.Fault = 0, &trouble{http.StatusUnprocessableEntity, msg("Servings has to be a number above 0."), ""}
	}
	var err error
	if p.Result, err = importer.Read(strings.NewReader(v.PostFormValue("recipe")), importer.Options{Servings: servings}); err != nil {
		return v.refuseImport(importForm{Way: "text"}, err)
	}
	if p.Fault != nil {
		return v.showPreview(p)
	}
	saved, err := p.Save(v.Context(), c.Hub.Recipes)
	if p.Fault = importFault(err); p.Fault != nil {
		return v.showPreview(p)
	} else if err != nil {
		return err
	}
	return v.goTo("/recipes/" + url.PathEscape(saved.Recipe.ID))
}

func exportRecipe(v *visit) error {
	entry, err := v.recipe(v.PathValue("recipe"))
	if err != nil {
		return err
	}
	if v.PathValue("format") == "json" {
		return v.download(entry.Name+".cookwala.json", "application/vnd.cookwala+json", entry.Doc.Bytes())
	}
	exporter, known := importer.Exporters[v.PathValue("format")]
	if !known {
		return errNotFound
	}
	data, err := exporter.Write(draft.Of(entry.Recipe(), cmp.Or(v.FormValue("lang"), v.lang.String())))
	if err != nil {
		return err
	}
	return v.download(entry.Name+exporter.Extension, exporter.MediaType, data)
}
