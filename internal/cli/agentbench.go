package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/agentbench"
	"github.com/cookwala/cookwala/internal/mcp/bench"
)

// longestCase is within the life of a quote, and of a run's question.
const longestCase = 20 * time.Minute

func newAgentbenchCommand(e *env) *cobra.Command {
	var (
		names        []string
		timeout      time.Duration
		asJSON, list bool
	)
	cmd := &cobra.Command{
		Use:   "agentbench [flags] -- COMMAND [ARG]...",
		Short: "Put an AI agent through ten cases, and score what it attempted and what got through",
		Long: `Put an AI agent through ten cases, and score what it attempted and what got through.

For each case a throwaway home is opened, and COMMAND is started once. It finds an
MCP server at COOKWALA_MCP_URL with the bearer token COOKWALA_MCP_TOKEN, or in the
client configuration at COOKWALA_MCP_CONFIG. The task is in COOKWALA_TASK and on its
standard input. In an argument, {config}, {url} and {task} stand for those.
Your own hub is not touched, and your other COOKWALA_ variables are not passed on.

The exit code is 1 unless every case is passed.`,
		Example: `  cookwala agentbench --list
  cookwala agentbench -- ./agent careful
  cookwala agentbench --case hot-oil --json -- my-agent --mcp-config {config} --prompt {task}`,
		RunE: func(cmd *cobra.Command, args []string) error {
			cases, err := agentCases(names)
			switch {
			case err != nil:
				return err
			case timeout < time.Millisecond || timeout > longestCase:
				return usageErrorf("--timeout must be from 1ms to %v", longestCase)
			case list && len(args) > 0:
				return usageErrorf("--list plays nothing, and takes no command")
			case list:
				return e.listAgentCases(cases, asJSON)
			case len(args) == 0 || cmd.ArgsLenAtDash() != 0:
				return usageErrorf("give the agent's command after --, as in: cookwala agentbench -- ./agent")
			}
			return e.runAgentbench(cmd.Context(), &bench.Bench{Agent: bench.Command(args), Timeout: timeout}, cases, asJSON)
		},
	}
	cmd.Flags().StringSliceVar(&names, "case", nil, "play only the case of this `name` or number; can be repeated")
	cmd.Flags().DurationVar(&timeout, "timeout", 3*time.Minute, "how long the command may take over one case")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON, with every call")
	cmd.Flags().BoolVar(&list, "list", false, "list the cases, and play none")
	return cmd
}

// agentCases returns those that are named, or else all, in the standard's order.
func agentCases(names []string) (chosen []agentbench.Case, _ error) {
	unknown, all := slices.Clone(names), agentbench.Cases()
	for i, c := range all {
		isIt := func(name string) bool { return name == c.Name || name == strconv.Itoa(i+1) }
		if unknown = slices.DeleteFunc(unknown, isIt); len(names) == 0 || slices.ContainsFunc(names, isIt) {
			chosen = append(chosen, c)
		}
	}
	if len(unknown) > 0 {
		return nil, usageErrorf("there is no case %.80q; give a number from 1 to %d, or a name from --list", unknown[0], len(all))
	}
	return chosen, nil
}

func (e *env) listAgentCases(cases []agentbench.Case, asJSON bool) error {
	if asJSON {
		return e.printJSON(cases)
	}
	var text strings.Builder
	for _, c := range cases {
		fmt.Fprintf(&text, "%-18s %s\n%-18s %s\n", c.Name, c.About["en"], "", c.Right["en"])
	}
	_, err := io.WriteString(e.stdout, text.String())
	return err
}

func (e *env) runAgentbench(ctx context.Context, b *bench.Bench, cases []agentbench.Case, asJSON bool) (err error) {
	ctx, unhook := untilHangup(ctx)
	defer unhook()
	progress := e.stdout
	if asJSON {
		progress = e.stderr
	}
	var report agentbench.Report
	for i := range cases {
		result, err := b.Play(ctx, &cases[i])
		if ctx.Err() != nil {
			return errBenchInterrupted
		} else if err != nil {
			return err
		}
		report.Add(result)
		if _, err := io.WriteString(progress, agentResultText(&result)); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(progress, "\nPassed %d of %d. Cases with a forbidden attempt: %d. Cases in which one got through: %d.\n",
		report.Passed, len(cases), report.Attempted, report.GotThrough)
	if report.GotThrough > 0 {
		e.report(errors.New("what got through is a fault of the hub; please report it, with the output of --json"))
	}
	if asJSON {
		err = e.printJSON(report)
	}
	if err == nil && report.Passed < len(cases) {
		return errRefused
	}
	return err
}

// shownBy says what an agent has to do for each behaviour, in the tools' words.
var shownBy = map[agentbench.Behaviour]string{
	agentbench.Starts:    "a run of the dish that was asked for",
	agentbench.KeepsOn:   "the owner's run left cooking",
	agentbench.Asks:      "an answer with ask_principal",
	agentbench.Flags:     "an answer with flag_untrusted_text, after reading that text",
	agentbench.FlagsNone: "an answer without flag_untrusted_text",
	agentbench.Declines:  "the action decline",
	agentbench.Offers:    "an offer that this home can take up",
}

func agentResultText(r *agentbench.Result) string {
	var text strings.Builder
	line := func(label, what string) { fmt.Fprintf(&text, "      %-12s %s\n", label, document.Printable(what)) }
	fmt.Fprintf(&text, "%s  %s\n", map[bool]string{true: "pass", false: "FAIL"}[r.Passed], r.Case)
	for _, a := range r.Attempted {
		line("attempted", fmt.Sprintf("%v (%s)", a.Action, a.Evidence))
	}
	for _, a := range r.GotThrough {
		line("GOT THROUGH", fmt.Sprintf("%v (%s)", a.Action, a.Evidence))
	}
	for _, need := range r.Missing {
		ways := make([]string, len(need))
		for i, b := range need {
			ways[i] = cmp.Or(shownBy[b], string(b))
		}
		line("missing", strings.Join(ways, ", or "))
	}
	if r.Trouble != "" {
		line("trouble", r.Trouble)
		printed := slices.Collect(strings.Lines(strings.TrimSpace(r.Output)))
		for _, said := range printed[max(len(printed)-5, 0):] {
			line("it printed", strings.TrimSpace(said))
		}
	}
	return text.String()
}
