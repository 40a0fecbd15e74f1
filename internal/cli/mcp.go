package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/mcp"
)

type mcpFlags struct {
	remoteFlags
	recipes, presets, mandate string
	demo                      bool
	speed                     speedFlag
}

func newMCPCommand(e *env) *cobra.Command {
	f := mcpFlags{speed: 20}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve tools to an agent over the Model Context Protocol",
		Long: `Serve tools to an agent over the Model Context Protocol, on standard input and output.

By itself it reads recipes and checks things, and touches no data folder. With a
hub and an agent's token it reads that hub's recipes, and can watch and stop runs.
With a signed mandate too it can cook, shop and ask for a Mission, as far as the
hub allows. It can never confirm or approve: a person does that in the console.`,
		Example: `  cookwala mcp
  cookwala mcp --demo
  COOKWALA_HUB_TOKEN=… cookwala mcp --hub http://127.0.0.1:7878 --mandate planner.mandate.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.demo {
				return e.mcpDemo(cmd.Context(), &f)
			} else if cmd.Flags().Changed("speed") {
				return usageErrorf("--speed goes with --demo; a hub has its own")
			}
			config, err := e.mcpConfig(cmd.Context(), &f)
			if err != nil {
				return err
			}
			return e.serveMCP(cmd.Context(), config)
		},
	}
	flags := cmd.Flags()
	f.registerAddress(cmd)
	flags.Lookup("hub").Usage = "the hub's `URL` (default: COOKWALA_HUB; with --mandate, " + defaultHubURL + "; or else none)"
	flags.StringVar(&f.mandate, "mandate", "", "act under the signed mandate in this `file`")
	flags.StringVar(&f.recipes, "recipes", "", recipesUsage)
	flags.StringVar(&f.presets, "devices", "", presetsUsage)
	flags.BoolVar(&f.demo, "demo", false, "act in a made-up home, with a scratch hub, mandate and grocer")
	flags.Var(&f.speed, "speed", "with --demo: simulated seconds per second, or max")
	for _, other := range []string{"hub", "token", "ca", "mandate", "recipes", "devices"} {
		cmd.MarkFlagsMutuallyExclusive("demo", other)
	}
	return cmd
}

func (e *env) mcpConfig(ctx context.Context, f *mcpFlags) (c mcp.Config, err error) {
	own := f.recipes != "" || f.presets != ""
	switch wantsHub := f.hub != "" || f.mandate != "" || f.token != ""; {
	case own && wantsHub:
		return c, usageErrorf("a hub has its own recipes and devices; give --recipes and --devices to cookwala hub")
	case f.mandate == "-":
		return c, usageErrorf("standard input carries the protocol; give --mandate a file")
	case wantsHub, !own && f.usualHub != "":
		return e.mcpAtHub(ctx, f)
	}
	if c.Recipes, err = e.readShelf(f.recipes, conformance.KindRecipe); err != nil {
		return c, err
	}
	c.Presets, err = e.readShelf(f.presets, conformance.KindCapabilities)
	return c, err
}

// mcpAtHub finds a wrong token now, when a person is looking, and not at the first tool call.
func (e *env) mcpAtHub(ctx context.Context, f *mcpFlags) (c mcp.Config, err error) {
	transport, err := f.transport()
	if err != nil {
		return c, err
	}
	if c.Hub, err = mcp.Dial(f.address(), f.secret(), transport); err != nil {
		return c, badAddress(err)
	}
	var agent string
	if f.mandate != "" {
		doc, terms, err := e.openMandate(f.mandate)
		if err != nil {
			return c, err
		}
		c.Mandate, agent = doc, terms.Agent
	}
	caller, err := c.Hub.Caller(ctx)
	if err != nil {
		return c, f.advise(err)
	}
	if err := caller.FitForModel(c.Mandate != nil); err != nil {
		return c, err
	}
	if c.Mandate != nil && agent != caller.Actor {
		return c, fmt.Errorf("%s is for %q, and the token is for %q; give the agent's own", f.mandate, agent, caller.Actor)
	}
	return c, nil
}

func (e *env) serveMCP(ctx context.Context, config mcp.Config) error {
	if isTerminal(e.stdin) {
		fmt.Fprintln(e.stderr, "This speaks MCP on standard input and output: name it as the command in your MCP client. Ctrl-D ends it.")
	}
	err := mcp.New(config).Run(ctx, mcp.Stdio(e.stdin, e.stdout))
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
