package views

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

var (
	inTemplates = regexp.MustCompile(`[{( ][tn] ("(?:[^"\\]|\\.)*")`)
	inGo        = regexp.MustCompile(`(?:\.T|\.N|\bmsg)\(("(?:[^"\\]|\\.)*")`)
	verbs       = regexp.MustCompile(`%(?:\[\d\])?([a-z])`)
)

// walk reads each file in and below the packages that have pages.
func walk(t *testing.T, visit func(pkg, path string, source []byte)) {
	for _, pkg := range []string{"views", "console", "site"} {
		err := filepath.WalkDir(filepath.Join("..", pkg), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			visit(pkg, path, source)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// texts finds each one that a page can show, and the packages that show it.
func texts(t *testing.T) map[string][]string {
	found := map[string][]string{}
	for _, op := range recipe.Operations() {
		found[op.Label] = []string{"views"}
	}
	for _, kind := range facet.Types() {
		found[kind.Label] = append(found[kind.Label], "console")
	}
	walk(t, func(pkg, path string, source []byte) {
		if pattern := map[string]*regexp.Regexp{".html": inTemplates, ".go": inGo}[filepath.Ext(path)]; pattern != nil {
			for _, match := range pattern.FindAllSubmatch(source, -1) {
				text, _ := strconv.Unquote(string(match[1]))
				found[text] = append(found[text], pkg)
			}
		}
	})
	return found
}

func verbsOf(text string) (list []string) {
	for _, match := range verbs.FindAllStringSubmatch(text, -1) {
		list = append(list, match[1])
	}
	slices.Sort(list)
	return list
}

// The console and the site each read their own texts and this package's.
func TestEveryTextHasItsArabicOnce(t *testing.T) {
	used, home := texts(t), map[string]string{}
	walk(t, func(pkg, file string, data []byte) {
		if filepath.Base(filepath.Dir(file)) != "text" {
			return
		}
		var own map[string]translation
		if err := json.Unmarshal(data, &own); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for text, arabic := range own {
			switch {
			case home[text] != "":
				t.Errorf("%q is in both %s and %s", text, home[text], file)
			case used[text] == nil:
				t.Errorf("%s has %q, which nothing shows", file, text)
			case pkg != "views" && slices.ContainsFunc(used[text], func(user string) bool { return user != pkg }):
				t.Errorf("%s has %q, which %s show: move it to internal/views/text", file, text, used[text])
			case arabic["other"] == "" || !slices.Equal(verbsOf(text), verbsOf(arabic["other"])):
				t.Errorf("%s: %q does not fit %q", file, arabic["other"], text)
			}
			home[text] = file
		}
	})
	for text, where := range used {
		if home[text] == "" {
			t.Errorf("%s: %q has no Arabic", where[0], text)
		}
	}
}
