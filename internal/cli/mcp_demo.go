package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cookwala/cookwala/internal/mcp"
	"github.com/cookwala/cookwala/internal/mcp/scratch"
)

// mcpDemo tells the way into the console on standard error, which clients keep from the model.
func (e *env) mcpDemo(ctx context.Context, f *mcpFlags) (err error) {
	ctx, unhook := untilHangup(ctx)
	defer unhook()
	const unlimited = -1
	home, err := scratch.Open(ctx, scratch.Config{Listen: true, Stocked: true, Speed: cmp.Or(float64(f.speed), unlimited)})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, home.Close()) }()
	link, err := home.Invite(ctx)
	if err != nil {
		return err
	}
	mandate := filepath.Join(home.Dir(), "agent.mandate.json")
	if err := os.WriteFile(mandate, home.Mandate.Bytes(), 0o600); err != nil {
		return err
	}
	fmt.Fprintf(e.stderr, `This home is made up, its kitchen is simulated, and it is gone when this ends.
Confirm and approve as its owner at %s
  Hub:           %s
  Owner's token: %s
  Agent's token: %s
  Mandate:       %s
`, link, home.Address, home.AdultToken, home.AgentToken, mandate)
	hub, err := mcp.Dial(home.Address, home.AgentToken, home.Transport())
	if err != nil {
		return err
	}
	return e.serveMCP(ctx, mcp.Config{Hub: hub, Mandate: home.Mandate})
}
