package console

import "github.com/cookwala/cookwala/internal/agentbench"

func (*Console) agentbenchPages() []page {
	return []page{
		{pattern: "GET /agentbench", who: viewers, serve: func(v *visit) error { return v.show("agentbench", v.T("AgentBench"), agentbench.Cases()) }},
	}
}
