package hubtest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cookwala/cookwala/internal/cli"
)

// A statement is one command of a script, with its pipes and here-documents.
type statement struct {
	*syntax.Stmt
	line int    // in the script
	text string // on one line, without comments
}

func statements(script string) ([]statement, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	var all []statement
	for _, s := range file.Stmts {
		text := strings.ReplaceAll(source(s), "\\\n", "")
		all = append(all, statement{s, int(s.Pos().Line()), strings.Join(strings.Fields(text), " ")})
	}
	return all, nil
}

func source(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node) // a builder takes everything
	return text.String()
}

// ours returns the arguments if a command starts the program, however it is found.
func ours(command []string) (args []string, ok bool) {
	if len(command) >= 3 && slices.Equal(command[:3], []string{"go", "run", "./cmd/cookwala"}) {
		return command[3:], true
	}
	if len(command) > 0 && (command[0] == "cookwala" || command[0] == "./cookwala") {
		return command[1:], true
	}
	return nil, false
}

// calls lists the arguments of each use of the program under a node, even behind
// sudo or docker. What only running would tell stays as it is written.
func calls(node syntax.Node) (all [][]string) {
	syntax.Walk(node, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			return true
		}
		var words []string
		for _, word := range call.Args {
			text := source(word)
			if !strings.ContainsAny(text, "$`~") {
				text, _ = expand.Literal(nil, word) // only quotes are left to take off
			}
			words = append(words, text)
		}
		if len(words) > 0 && words[0] == "sudo" {
			for words = words[1:]; len(words) > 1 && strings.HasPrefix(words[0], "-"); {
				words = words[2:] // such as -u USER
			}
		}
		if image := slices.Index(words, "cookwala"); image > 1 && words[0] == "docker" && words[1] == "run" {
			words = words[image:]
		}
		if args, ok := ours(words); ok {
			all = append(all, args)
		}
		return true
	})
	return all
}

// parse does what the program does with its arguments before it sets to work.
func parse(args []string) (*cobra.Command, error) {
	cmd, rest, err := cli.Commands().Find(args)
	if err != nil {
		return nil, err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	if err := cmd.ParseFlags(rest); err != nil || cmd.Flags().Changed("help") {
		return cmd, err
	}
	if !cmd.Runnable() && cmd.Flags().NArg() > 0 {
		return cmd, fmt.Errorf("%s has no command %q", cmd.CommandPath(), cmd.Flags().Arg(0))
	}
	if err := cmd.ValidateArgs(cmd.Flags().Args()); err != nil {
		return cmd, err
	}
	if err := cmd.ValidateRequiredFlags(); err != nil {
		return cmd, err
	}
	return cmd, cmd.ValidateFlagGroups()
}

var (
	commandWord = regexp.MustCompile(`^[a-z][a-z-]*$`)
	flagWord    = regexp.MustCompile(`^\[?(--?)([a-zA-Z][\w-]*)`)
)

// mention checks the names of commands and flags in running text, which leaves
// out arguments and has placeholders for values.
func mention(root *cobra.Command, words []string) error {
	cmd := root
	for len(words) > 0 && cmd.HasSubCommands() && commandWord.MatchString(words[0]) {
		sub, _, err := cmd.Find(words[:1])
		if err != nil || sub == cmd {
			if takesArguments := strings.Contains(cmd.Use, " ") && !strings.HasSuffix(cmd.Use, " COMMAND"); takesArguments {
				break
			}
			return fmt.Errorf("%s has no command %q", cmd.CommandPath(), words[0])
		}
		cmd, words = sub, words[1:]
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for _, word := range words {
		m := flagWord.FindStringSubmatch(word)
		switch {
		case word == "--" || word == "|" || word == `\|` || word == "&&":
			return nil
		case m == nil:
		case m[1] == "--" && cmd.Flag(m[2]) == nil, m[1] == "-" && cmd.Flags().ShorthandLookup(m[2][:1]) == nil:
			return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), word)
		}
	}
	return nil
}

func TestDocsMentionRealCommands(t *testing.T) {
	root, count := cli.Commands(), 0
	for _, p := range manual(t) {
		for i, line := range p.prose {
			for _, span := range codeSpan.FindAllStringSubmatch(line, -1) {
				words := strings.Fields(span[1])
				args, ok := ours(words)
				if !ok && strings.Contains(span[1], " --") { // such as `hub --lan`
					args, ok = words, slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == words[0] })
				}
				if !ok || len(args) == 0 {
					continue
				}
				count++
				if err := mention(root, args); err != nil {
					t.Errorf("%s:%d: %s: %v", p.path, i+1, span[0], err)
				}
			}
		}
	}
	t.Logf("%d mentions", count)
}

func TestDocsInHelpParse(t *testing.T) {
	count := 0
	for queue := []*cobra.Command{cli.Commands()}; len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		examples, err := statements(queue[0].Example)
		if err != nil {
			t.Errorf("%s --help: %v", queue[0].CommandPath(), err)
		}
		for _, example := range examples {
			for _, args := range calls(example.Stmt) {
				count++
				if _, err := parse(args); err != nil {
					t.Errorf("%s --help: %s: %v", queue[0].CommandPath(), example.text, err)
				}
			}
		}
	}
	t.Logf("%d examples", count)
}

func TestDocsParsingNoticesMistakes(t *testing.T) {
	for _, line := range []string{"coook", "cook tomato-soup --no-such-flag", "key nwe", "key new -Z"} {
		if _, err := parse(strings.Fields(line)); err == nil {
			t.Errorf("%q parses", line)
		}
		if mention(cli.Commands(), strings.Fields(line)) == nil {
			t.Errorf("%q may be mentioned", line)
		}
	}
}
