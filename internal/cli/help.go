package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// An audience is one kind of user, with the commands that are mostly theirs.
type audience struct{ name, commands string }

var audiences = []audience{
	{"Household", "hub search get import structure export household constraints pantry week market mission playbook autonomy washed consent forget-household"},
	{"Device maker", "init validate dryrun cook plan campaign cookbench sim device hwlab conformance envelope start status pause resume stop"},
	{"Food bank", "rescue sms humanitarian production"},
	{"Agent builder", "mcp mandate agentbench provider"},
	{"Catalog operator", "catalog registry recall exchange site migrate certify verify-cert current-certs revoke-cert"},
	{"Everyone", "token backup restore doctor key sign verify disclose credential ledger hash schema convert completion version"},
}

// experimental has the commands that rest on a profile which the standard may still change, with its name.
var experimental = map[string]string{
	"plan": "session", "rescue need": "relief", "rescue pledge": "relief", "rescue allocate": "relief", "catalog patches": "learning",
	"pantry": "inventory", "week": "inventory", "market": "market", "exchange": "supply", "production": "fleet", "playbook": "advice",
	"mission": "Mission", "provider": "Mission", "cookbench": "Mission", "autonomy": "Mission", "credential": "Mission",
}

const screenWidth = 80

// addHelp gives the root a help that fits one screen, and a topic with the rest.
func addHelp(root *cobra.Command) {
	for path, profile := range experimental {
		if cmd, _, err := root.Find(strings.Fields(path)); err == nil {
			cmd.Long = strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+".")) + "\n\nThis rests on the standard's " + profile + " profile, which is experimental."
		}
	}
	topic := &cobra.Command{Use: "commands", Short: "Every command, with a line on each"}
	topic.SetHelpFunc(func(cmd *cobra.Command, _ []string) { listCommands(cmd.OutOrStdout(), root) })
	root.AddCommand(topic)

	usual := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd == root {
			overview(cmd.OutOrStdout())
		} else {
			usual(cmd, args)
		}
	})
}

func starred(name string) string {
	if experimental[name] != "" {
		return name + "*"
	}
	return name
}

func overview(w io.Writer) {
	const indent = len("Catalog operator ")
	fmt.Fprint(w, "Check, cook and rescue food by the Cookwala standard. To begin: cookwala hub\n\nUsage: cookwala COMMAND [flags]\n\n")
	for _, a := range audiences {
		line := fmt.Sprintf("%-*s", indent, a.name)
		for name := range strings.FieldsSeq(a.commands) {
			if name = " " + starred(name); len(line)+len(name) >= screenWidth {
				fmt.Fprintln(w, line)
				line = strings.Repeat(" ", indent)
			}
			line += name
		}
		fmt.Fprintln(w, line)
	}
	fmt.Fprint(w, `
* rests on an experimental profile of the standard

"cookwala help commands" says what each does, "cookwala COMMAND --help" how.
Exit codes: 0 success; 1 refused, invalid or missing; 2 a wrong command line.
`)
}

func listCommands(w io.Writer, root *cobra.Command) {
	for _, a := range audiences {
		fmt.Fprintln(w, a.name)
		for name := range strings.FieldsSeq(a.commands) {
			if i := slices.IndexFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == name }); i >= 0 {
				fmt.Fprintf(w, "  %-17s %s\n", starred(name), root.Commands()[i].Short)
			}
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "* rests on an experimental profile of the standard")
}
