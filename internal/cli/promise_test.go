package cli

import (
	"crypto/sha256"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mcp"
	"github.com/cookwala/cookwala/internal/promisetest"
	"github.com/cookwala/cookwala/internal/standardtest"
)

var recording = flag.String("record", "", "add: put what is new in the records of the api folder; afresh: write them anew, which forgets what was promised")

// A promiseRecord is a file of the api folder.
type promiseRecord struct {
	*testing.T
	root, name string
}

func recordNamed(t *testing.T, name string) promiseRecord {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	return promiseRecord{t, standardtest.ModuleRoot(t), name}
}

func (r promiseRecord) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r promiseRecord) holds(now promisetest.Facts) {
	r.Helper()
	path := filepath.Join(r.root, "api", r.name)
	if *recording == "afresh" {
		r.must(now.Write(path))
	}
	recorded, err := promisetest.Read(path)
	r.must(err)
	some := func(lines []string) string { return strings.Join(lines[:min(len(lines), 40)], "\n") }
	broken, added := promisetest.Compare(recorded, now)
	if broken != nil {
		r.Errorf("This is a break of what api/%s promises, in %d lines. Put it back; see docs/compatibility.md.\n%s", r.name, len(broken), some(broken))
	}
	if added != nil && *recording == "add" {
		for _, line := range added {
			recorded[line] = true
		}
		r.must(recorded.Write(path))
	} else if added != nil {
		r.Errorf("api/%s lacks %d new lines. To promise them for good, run: go test ./internal/cli -run Promised -record add\n%s", r.name, len(added), some(added))
	}
}

func everyCommand(do func(*cobra.Command)) {
	root := newRootCommand(&env{})
	root.InitDefaultCompletionCmd()
	for queue := []*cobra.Command{root}; len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		do(queue[0])
	}
}

func TestPromisedCommands(t *testing.T) {
	r, f := recordNamed(t, "commands.txt"), promisetest.Facts{}
	everyCommand(func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		f.Add("%s", path)
		for _, alias := range cmd.Aliases {
			f.Add("%s alias %s", path, alias)
		}
		for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
			flags.VisitAll(func(flag *pflag.Flag) {
				f.Add("%s takes --%s %s%s", path, flag.Name, flag.Value.Type(), map[bool]string{true: " required"}[flag.Annotations[cobra.BashCompOneRequiredFlag] != nil])
				if flag.Shorthand != "" {
					f.Add("%s takes --%s as -%s", path, flag.Name, flag.Shorthand)
				}
			})
		}
		for n := range 5 {
			if cmd.Args != nil && !cmd.HasSubCommands() && cmd.ValidateArgs(slices.Repeat([]string{"a"}, n)) == nil {
				f.Add("%s takes arguments: %d", path, n)
			}
		}
	})
	r.holds(f)
}

// A server's variables are named after its section and its flags. The others are spelt out in the source.
func TestPromisedSettings(t *testing.T) {
	r, f := recordNamed(t, "settings.txt"), promisetest.Facts{}
	for _, name := range sharedSettings {
		f.Add("setting %s", name)
	}
	for _, name := range clientSettings {
		f.Add("setting %s: %s", clientSection, name)
	}
	everyCommand(func(cmd *cobra.Command) {
		if section := strings.TrimPrefix(cmd.CommandPath(), "cookwala "); slices.Contains(servers, section) {
			for _, flag := range serverSettings(cmd) {
				f.Add("setting %s: %s, or %s", section, flag.Name, variableOf(section, flag.Name))
			}
		}
	})
	variable := regexp.MustCompile(`"(COOKWALA_[A-Z_]*[A-Z])["=]`)
	r.must(filepath.WalkDir(filepath.Join(r.root, "internal"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(strings.TrimPrefix(path, r.root), "test") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, m := range variable.FindAllSubmatch(source, -1) {
			f.Add("variable %s", m[1])
		}
		return err
	}))
	r.holds(f)
}

func TestPromisedGoAPIAndOutput(t *testing.T) {
	r, commands := recordNamed(t, "go.txt"), map[string]string{}
	source, err := promisetest.Load(r.root)
	r.must(err)
	r.holds(source.GoAPI())

	everyCommand(func(cmd *cobra.Command) { commands[cmd.CommandPath()] = cmd.Short })
	printed := source.Printed(commands)
	everyCommand(func(cmd *cobra.Command) {
		if cmd.HasSubCommands() && cmd.Flags().Lookup("json") == nil { // what was found there is its subcommands'
			maps.DeleteFunc(printed, func(line string, _ bool) bool { return strings.HasPrefix(line, cmd.CommandPath()+" gives ") })
		}
	})
	recordNamed(t, "output.txt").holds(printed)
}

func TestPromisedRoutes(t *testing.T) {
	r, f := recordNamed(t, "routes.txt"), promisetest.Facts{}
	n := newNetwork(t)
	for kind := range serverCommands {
		f.AddRoutes(kind, n.described(n.url(kind)))
	}

	// A witness has one route, and no description of it.
	types := schema.NewComponents()
	var witness struct {
		Takes, Gives *promisetest.Schema
		Defs         map[string]*promisetest.Schema
	}
	r.recode(map[string]any{"Takes": types.Add(reflect.TypeFor[ledger.Bundle]()), "Gives": types.Add(reflect.TypeFor[ledger.Checkpoint]()), "Defs": types.Schemas()}, &witness)
	f.Add("witness POST /")
	f.AddSchema("witness POST / takes", witness.Takes, witness.Defs)
	f.AddSchema("witness POST / gives 200", witness.Gives, witness.Defs)
	var problem map[string]any
	_, reply := n.ask("POST", n.serve("ledger witness --key own.key --keys own.pub.json --data witness"), "", "[")
	r.must(json.Unmarshal(reply, &problem))
	for member := range problem {
		f.Add("witness POST / gives default $.%s any", member)
	}
	r.holds(f)
}

func (r promiseRecord) recode(from, into any) {
	r.Helper()
	data, err := json.Marshal(from)
	r.must(err)
	r.must(json.Unmarshal(data, into))
}

func TestPromisedTools(t *testing.T) {
	r, f := recordNamed(t, "mcp.txt"), promisetest.Facts{}
	// Listing the tools calls no hub, and reads no mandate.
	server := mcp.New(mcp.Config{Hub: new(mcp.Hub), Mandate: new(document.Document)})
	near, far := sdk.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), far, nil)
	r.must(err)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	r.must(err)
	defer session.Close()
	for tool, err := range session.Tools(t.Context(), nil) {
		r.must(err)
		f.Add("%s", tool.Name)
		for verb, described := range map[string]any{" takes": tool.InputSchema, " gives": tool.OutputSchema} {
			var s promisetest.Schema
			r.recode(described, &s)
			f.AddSchema(tool.Name+verb, &s, s.Defs)
		}
	}
	r.holds(f)
}

// A database that has had a migration never runs it again, so an edit would give
// old folders and new ones different tables under one number.
func TestPromisedMigrationsAreNeverEdited(t *testing.T) {
	r, f := recordNamed(t, "migrations.txt"), promisetest.Facts{}
	store := os.DirFS(filepath.Join(r.root, "internal", "store"))
	names, err := fs.Glob(store, "*migrations/*")
	r.must(err)
	for _, name := range names {
		text, err := fs.ReadFile(store, name)
		r.must(err)
		f.Add("%s sha256:%x", name, sha256.Sum256([]byte(strings.ReplaceAll(string(text), "\r\n", "\n"))))
	}
	r.holds(f)
}

func TestWhatCountsAsABreak(t *testing.T) {
	const route, body = "hub POST /v1/a.json", "hub POST /v1/a.json takes $ object"
	facts := func(lines string) promisetest.Facts {
		f := promisetest.Facts{route: true, body: true}
		for line := range strings.SplitSeq(lines, ";") {
			f[route+" "+line] = true
		}
		return f
	}
	for _, c := range []struct {
		was, is string
		breaks  bool
	}{
		{"gives 200 $.a string", "gives 200 $.b string", true},
		{"gives 200 $.a string", "gives 200 $.a number", true},
		{"gives 200 $.a string required", "gives 200 $.a string", true},
		{"gives 200 $.a string", "gives 200 $.a string required", false},
		{"gives 200", "gives 200;gives 200 $.a string required", false},
		{"takes $.a string required", "takes $.a string", false},
		{"takes $.a string", "takes $.a string required", true},
		{"is a", "is a;takes $.a string", false},
		{"is a", "is a;takes $.a string required", true},
		{"is a", "is a;takes query a required", true},
		{"is a", "is a;takes $.a object;takes $.a.b string required", false},
	} {
		if broken, added := promisetest.Compare(facts(c.was), facts(c.is)); (broken != nil) != c.breaks || broken == nil && added == nil {
			t.Errorf("%+v breaks %q and adds %q", c, broken, added)
		}
	}
	for verb, breaks := range map[string]bool{"takes": true, "gives 200": false} {
		was := facts(verb + " $.a Outer required")
		for _, line := range []string{"type Outer", "type Outer $ object", "type Outer $.b Inner", "type Inner", "type Inner $ object"} {
			was[line] = true
		}
		is := maps.Clone(was)
		is["type Inner $.c string required"] = true
		if broken, _ := promisetest.Compare(was, is); (broken != nil) != breaks {
			t.Errorf("a new required member, two types deep in what a route %s, breaks %q", verb, broken)
		}
	}
	if broken, added := promisetest.Compare(facts("is a"), facts("is a")); broken != nil || added != nil {
		t.Errorf("no change breaks %q and adds %q", broken, added)
	}
}
