package hubtest

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cookwala/cookwala/execution"
)

// fillDisk makes each of the process's writes to a file fail, until there is room again.
func (p *process) fillDisk() (makeRoom func()) {
	p.Helper()
	pid := p.cmd.Process.Pid
	var usual unix.Rlimit
	must(p, unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &usual))
	must(p, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 0, Max: usual.Max}, nil))
	return func() { must(p, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &usual, nil)) }
}

func TestFullDiskRefusesStartsAndTakesStops(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := startHub(t, dir, "--speed", "5")
	p.heat("hot")
	p.fillDisk()

	p.expect(http.StatusServiceUnavailable, startOf("next", oats))
	if last := p.end("hot"); last.State != execution.Stopped || !last.Unsaved {
		t.Errorf("want it stopped and marked as unsaved: %v", last)
	}
	if h := p.health(); h.OK || h.Disk != "failing" || h.Heat != "off" {
		t.Errorf("health: %+v", h)
	}
	p.expect(http.StatusServiceUnavailable, startOf("next", oats))
	p.expect(http.StatusNotFound, request{verb: read, id: "next"})
	p.kill()

	p = startHub(t, dir)
	if records := soundFolder(p); len(records) != 1 || records["hot"].State != execution.Stopped {
		t.Errorf("want only the stopped run: %+v", records)
	}
	p.heat("next") // the 503 has not used up the key or the id
}

func TestFullDiskEndsARunThatCannotBeRecorded(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := startHub(t, dir, "--speed", "200")
	p.heat("hot")
	makeRoom := p.fillDisk()

	last := p.awaitEnd("hot")
	if last.State != execution.Stopped || !strings.Contains(last.Reason, "could not record") || p.health().Heat != "off" {
		t.Errorf("want it stopped for the disk, with the heat off: %v", last)
	}
	p.expect(http.StatusAccepted, request{verb: stop, id: "hot"})

	// What could only be shown is saved as soon as it can be.
	makeRoom()
	p.await("the disk to be tried again", func() bool { return p.health().OK })
	p.kill()
	if r := soundFolder(startHub(t, dir))["hot"]; r.Seq != last.Seq || r.Reason != last.Reason {
		t.Errorf("it was shown as %v, and kept as %s", last, r.status)
	}
}
