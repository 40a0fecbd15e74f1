package cli

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
)

func TestTheHouseholdsOwnRecipesAreFound(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	soup, _ := cookbook.Recipe("tomato-soup")
	ours, err := document.Parse("ours", bytes.ReplaceAll(soup.Bytes(), []byte("tomato-soup"), []byte("sunday-soup")))
	if err != nil {
		t.Fatal(err)
	}
	save := func(l *cookbook.Library) error { return l.Save(t.Context(), ours) }
	if err := new(env).withLibrary(t.Context(), dir, false, save); err == nil {
		t.Error("a recipe was saved with no folder to keep it in")
	}
	if err := new(env).withLibrary(t.Context(), dir, true, save); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{"search sunday --json": `"own": true`, "get sunday-soup --json": string(ours.Bytes())} {
		var out bytes.Buffer
		if code := Run(t.Context(), append(strings.Fields(command), "--data", dir), nil, &out, &out); code != 0 || !strings.Contains(out.String(), want) {
			t.Errorf("%s gave %d: %s", command, code, &out)
		}
	}
	if doc, err := new(env).openRecipe(t.Context(), "sunday-soup", dir); err != nil || doc.Hash() != ours.Hash() {
		t.Errorf("opening it by name gave %v", err)
	}
}
