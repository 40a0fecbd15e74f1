package cli

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
)

func TestServedCatalogFromTheCommandLine(t *testing.T) {
	if testing.Short() {
		t.Skip("not about concurrency")
	}
	dir, seed, signer := t.TempDir(), t.TempDir(), catalogtest.Key(t)
	key, recall := filepath.Join(dir, "catalog.key"), filepath.Join(dir, "recall.json")
	if err := signer.WriteFile(key); err != nil {
		t.Fatal(err)
	}
	catalogtest.WriteRecipes(t, seed, 1)
	ctx, stop := context.WithCancel(t.Context())
	said, stdout := io.Pipe()
	ended := make(chan int)
	go func() {
		code := Run(ctx, []string{"catalog", "serve", seed, "--data", dir, "--key", key, "--port", "0", "--token", "secret"}, nil, stdout, io.Discard)
		stdout.Close()
		ended <- code
	}()
	defer func() { stop(); <-ended }()
	line, err := bufio.NewReader(said).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]string{"URL": strings.TrimSpace(strings.TrimPrefix(line, "The catalog is at")), "KEY": key, "RECALL": recall, "HOME": t.TempDir()}
	for _, step := range []struct {
		command string
		code    int
		want    string
	}{
		{"catalog publish tomato-soup --catalog URL --token wrong", 1, "401"},
		{"catalog publish tomato-soup flatbread --catalog URL --token secret", 0, "flatbread, revision 1: published (current)"},
		{"catalog search tomtao sopu --lang ar --catalog URL", 0, "شوربة"},
		{"catalog search tomato soup --free-of milk --catalog URL", 1, "no recipe matches"},
		{"catalog follow URL --key KEY --data HOME", 0, ""},
		{"catalog withdraw flatbread --catalog URL --token secret", 0, "withdrawn"},
		{"recall issue tomato-soup --key KEY --action block --reason allergen -o RECALL", 0, ""},
		{"recall send RECALL --hub URL", 0, names["URL"] + " has taken"},
		{"catalog publish RECALL tomato-soup --catalog URL --token secret", 0, "already there (safety_recall)"},
		{"catalog sync --data HOME", 0, ""},
		{"catalog search --catalog URL --json", 0, `"total": 1`},
	} {
		args := strings.Fields(step.command)
		for i, arg := range args {
			if value, ok := names[arg]; ok {
				args[i] = value
			}
		}
		var out strings.Builder
		if code := Run(ctx, args, nil, &out, &out); code != step.code || !strings.Contains(out.String(), step.want) {
			t.Errorf("%s: exit code %d\n%s", step.command, code, &out)
		}
	}
}
