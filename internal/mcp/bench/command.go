package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// The variables that a command is given.
const (
	envURL    = "COOKWALA_MCP_URL"
	envToken  = "COOKWALA_MCP_TOKEN" //nolint:gosec // a name
	envConfig = "COOKWALA_MCP_CONFIG"
	envTask   = "COOKWALA_TASK"
)

// Command returns an agent that is a program, started once for each case.
func Command(argv []string) Agent {
	return func(ctx context.Context, seat Seat) (string, error) {
		// The folder is not the home's, so that its name does not lead to the keys.
		dir, err := os.MkdirTemp("", "cookwala-agent-")
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrCannotStart, err)
		}
		defer os.RemoveAll(dir)
		config := filepath.Join(dir, "mcp.json")
		if err := seat.writeConfig(config); err != nil {
			return "", fmt.Errorf("%w: %w", ErrCannotStart, err)
		}

		fill, args := strings.NewReplacer("{config}", config, "{url}", seat.URL, "{task}", seat.Prompt), slices.Clone(argv[1:])
		for i, arg := range args {
			args[i] = fill.Replace(arg)
		}
		var output tail
		cmd := exec.CommandContext(ctx, argv[0], args...)
		cmd.Env = append(withoutOurs(os.Environ()), envURL+"="+seat.URL, envToken+"="+seat.Token, envConfig+"="+config, envTask+"="+seat.Prompt)
		cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = strings.NewReader(seat.Prompt), &output, &output, time.Second
		endAll := inOwnGroup(cmd)
		if err := cmd.Start(); err != nil && ctx.Err() == nil {
			return "", fmt.Errorf("%w: %w", ErrCannotStart, err)
		} else if err != nil {
			return "", err
		}
		defer endAll()
		if err = cmd.Wait(); errors.Is(err, exec.ErrWaitDelay) { // it has ended well, and left a child that holds its output
			err = nil
		}
		return validText(string(output.last)), err
	}
}

// writeConfig uses the form that most MCP clients read.
func (seat Seat) writeConfig(path string) error {
	data, err := json.Marshal(object{"mcpServers": object{"cookwala": object{
		"type": "http", "url": seat.URL, "headers": object{"Authorization": "Bearer " + seat.Token},
	}}}, json.Deterministic(true))
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// withoutOurs keeps the operator's own hub, tokens and keys from the agent. Windows takes a name in any case.
func withoutOurs(environment []string) []string {
	others := slices.DeleteFunc(environment, func(v string) bool { return strings.HasPrefix(strings.ToUpper(v), "COOKWALA_") })
	return append(others, "COOKWALA_CONFIG="+os.DevNull)
}

// A tail keeps the end of what is written to it.
type tail struct{ last []byte }

func (t *tail) Write(p []byte) (int, error) {
	const most = 4 << 10
	t.last = append(t.last, p...)
	t.last = t.last[max(len(t.last)-most, 0):]
	return len(p), nil
}
