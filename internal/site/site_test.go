package site_test

import (
	"bytes"
	"context"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cli"
	"github.com/cookwala/cookwala/internal/datadir/datadirtest"
	"github.com/cookwala/cookwala/internal/site"
)

const noon = "2026-10-01T12:00:00Z"

func TestMain(m *testing.M) {
	defer datadirtest.Hide()()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var build = sync.OnceValues(func() (site.Site, error) {
	now, _ := time.Parse(time.RFC3339, noon)
	return app.BuildSite(context.Background(), now)
})

func built(t *testing.T) site.Site {
	t.Helper()
	s, err := build()
	must(t, err)
	return s
}

func TestTheCommandWritesTheSameSiteEachTime(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "site")
	var stderr bytes.Buffer
	if code := cli.Run(t.Context(), []string{"site", "build", "-o", dir, "--now", noon}, nil, io.Discard, &stderr); code != 0 {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	for name, want := range built(t) {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs: %v", name, err)
		}
	}
	if code := cli.Run(t.Context(), []string{"site", "build"}, nil, io.Discard, io.Discard); code != 2 {
		t.Errorf("with no folder, exit %d", code)
	}
}

func TestEveryAddressIsRelativeAndLeadsToAFile(t *testing.T) {
	s := built(t)
	addresses := regexp.MustCompile(` (?:href|src|action|data-(?:worker|runtime|module|kitchen))="([^"]*)"`)
	inline := regexp.MustCompile(`<script>|<style| style=| on[a-z]+=|ZgotmplZ`)
	for name, data := range s {
		if path.Ext(name) != ".html" {
			continue
		}
		if !bytes.Contains(data, []byte(`content="default-src 'none'; script-src 'self'; style-src 'self';`)) || inline.Match(data) {
			t.Errorf("%s has no policy, or breaks it: %s", name, inline.Find(data))
		}
		for _, match := range addresses.FindAllStringSubmatch(string(data), -1) {
			if strings.HasPrefix(match[1], "#") || strings.HasPrefix(match[1], "data:application/json;") {
				continue
			}
			file, _, _ := strings.Cut(match[1], "?")
			if u, err := url.Parse(file); err != nil || u.IsAbs() || strings.HasPrefix(file, "/") || s[path.Join(path.Dir(name), file)] == nil {
				t.Errorf("%s leads to %s", name, match[1])
			}
		}
	}
}

// The words that set each scene would be false if its run went otherwise.
func TestEachChartIsAModelAndShowsWhatItSays(t *testing.T) {
	stories := strings.Split(string(built(t)["simulator.html"]), `<section class="card stack story"`)[1:]
	want := [][]string{
		{"The dish is served.", `data-verdict="safe"`},
		{"The kitchen notices after", "The cooking is stopped", `data-verdict="safe"`},
		{"The kitchen notices after", `data-verdict="safe"`},
		{"the fault begins."},
	}
	if len(stories) != len(want) {
		t.Fatalf("there are %d stories", len(stories))
	}
	for i, story := range stories {
		for _, text := range append(want[i], `class="trace"`, "A model, not a measurement</span>") {
			if !strings.Contains(story, text) {
				t.Errorf("story %d lacks %s", i+1, text)
			}
		}
	}
}

func TestTheConversationReachesThePlate(t *testing.T) {
	for name, last := range map[string]string{"sms.html": "recorded: 90 meals", "ar/sms.html": "عدد الوجبات: 90"} {
		if !bytes.Contains(built(t)[name], []byte(last)) {
			t.Errorf("%s lacks %q", name, last)
		}
	}
}
