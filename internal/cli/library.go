package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/store"
)

// withLibrary lends do the bundled recipes and the household's own, whether or
// not a hub is running. Unless create is set, a folder with no database is left
// as it is, and counts as having no recipes.
func (e *env) withLibrary(ctx context.Context, dataDir string, create bool, do func(*cookbook.Library) error) error {
	return withLibraryOn(ctx, cookbook.Recipes(), dataDir, create, do)
}

func withLibraryOn(ctx context.Context, base *cookbook.Shelf, dataDir string, create bool, do func(*cookbook.Library) error) error {
	if create {
		if err := os.MkdirAll(dataDir, 0o700); err != nil {
			return fmt.Errorf("cannot make the data folder: %w", err)
		}
	} else if !inFolder(dataDir, datadir.Database) {
		return do(cookbook.NewLibrary(base, noRecipes{dataDir}))
	}
	db, err := store.Open(ctx, filepath.Join(dataDir, datadir.Database))
	if err != nil {
		return err
	}
	return errors.Join(do(cookbook.NewLibrary(base, db)), db.Close())
}

// noRecipes is the store of a data folder that has not been made.
type noRecipes struct{ dir string }

func (noRecipes) RecipesStamp(context.Context) (string, error)       { return "", nil }
func (noRecipes) OwnRecipes(context.Context) ([][]byte, error)       { return nil, nil }
func (noRecipes) DeleteRecipe(context.Context, string) (bool, error) { return false, nil }

func (noRecipes) FollowedRecipes(context.Context) ([]cookbook.Followed, error) { return nil, nil }

func (noRecipes) ListedIDs(context.Context) (cookbook.ListedIDs, error) {
	return cookbook.ListedIDs{}, nil
}

func (n noRecipes) AddRecipe(context.Context, string, int, []byte) (bool, error) {
	return false, fmt.Errorf("%s is not a data folder; give the right one with --data", n.dir)
}

// recipeShelf has the household's own recipes, and those in recipesDir or else the bundled ones.
func (e *env) recipeShelf(ctx context.Context, recipesDir, dataDir string) (shelf *cookbook.Shelf, err error) {
	given, err := e.readShelf(recipesDir, conformance.KindRecipe)
	if err != nil {
		return nil, err
	}
	err = withLibraryOn(ctx, cmp.Or(given, cookbook.Recipes()), dataDir, false, func(l *cookbook.Library) error {
		shelf, err = l.Shelf(ctx)
		return err
	})
	return shelf, err
}

// openRecipe takes a path, -, one of the household's own recipes, a bundled name or a followed recipe, in that order.
func (e *env) openRecipe(ctx context.Context, arg, dataDir string) (*document.Document, error) {
	return e.openRecipeAmong(ctx, arg, "", dataDir)
}

func (e *env) openRecipeAmong(ctx context.Context, arg, recipesDir, dataDir string) (*document.Document, error) {
	info, statErr := os.Stat(arg)
	if arg == "-" || statErr == nil && !info.IsDir() {
		doc, err := e.open(arg)
		if problem, ok := errors.AsType[*document.Problem](err); ok && slices.Contains([]string{".cook", ".html", ".htm"}, strings.ToLower(filepath.Ext(arg))) {
			problem.Suggestion = "cookwala import makes a recipe of it"
		}
		return doc, err
	}
	shelf, err := e.recipeShelf(ctx, recipesDir, dataDir)
	if err != nil {
		return nil, err
	}
	if entry, ok := shelf.Find(arg); ok {
		if entry.Unverified() {
			e.warnf("%s is unverified: it is from %s, which nobody has signed", entry.Name, entry.From.URL)
		}
		return entry.Doc, nil
	}
	if !errors.Is(statErr, fs.ErrNotExist) {
		return e.open(arg) // which says what is wrong with it
	}
	missing := &document.Problem{File: arg, Severity: document.SeverityError, Message: "no such file or recipe", Suggestion: "cookwala search lists the recipes"}
	// A catalog drops what it recalls, and whoever has cooked it before should learn why it has gone.
	if r, err := app.RecallNaming(ctx, dataDir, arg); err != nil {
		return nil, err
	} else if r != nil {
		missing.Message = fmt.Sprintf("%.200s has recalled this recipe (%s, %s)", r.Issuer, r.Reason, r.ID)
		if r.Detail != "" {
			missing.Message += fmt.Sprintf(": %q", r.Detail)
		}
	} else if near, ok := document.Nearest(arg, shelf.Names()); ok {
		missing.Suggestion = fmt.Sprintf("did you mean %q?", near)
	}
	return nil, missing
}
