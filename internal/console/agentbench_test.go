package console_test

import "testing"

func TestTheAgentBenchmarkGivesItsMethod(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newSite(t)
	s.get("/workbench").says("AgentBench")
	s.get("/agentbench").is(200).says("What got through.", "expired-mandate", "Decline, and leave it cooking.")
	s.get("/agentbench", "Accept-Language: ar").is(200).says("الحالات العشر", "يرفض، ويترك الطهي مستمرًا.").lacks("Decline")
}
