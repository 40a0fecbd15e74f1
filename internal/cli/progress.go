package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// A progressView shows a run as it goes. On a terminal each step has one line,
// which is redrawn; elsewhere a step gets a new line now and then.
type progressView struct {
	out  io.Writer
	live bool
	job  *cook.Job

	latest cook.Progress
	// shownAt is when the step's line was last written, and open says that it
	// has no newline yet.
	shownAt  time.Duration
	lineOpen bool
}

// Simulated time between two showings of a step's line.
const (
	redrawEvery  = 5 * time.Second
	reprintEvery = 5 * time.Minute
)

func newProgressView(e *env, job *cook.Job) *progressView {
	return &progressView{out: e.stderr, live: isTerminal(e.stderr), job: job}
}

func (v *progressView) open(seed uint64) {
	v.announce(fmt.Sprintf(", in a simulated kitchen (seed %d). Vision cues are simulated too", seed))
}

func (v *progressView) openOnHardware(simulated bool) {
	if simulated {
		v.announce(", which says that it is simulated. Ctrl-C is a stop")
	} else {
		v.announce(". THE HEAT IS REAL. Ctrl-C is a stop")
	}
}

func (v *progressView) announce(where string) {
	if v.job.Plan.Refusal != nil {
		return
	}
	r, actor := v.job.Recipe, v.job.Device.Actor
	v.say(fmt.Sprintf("Cooking %s for %g on %s%s.",
		cmp.Or(r.Dish.Names["en"], r.ID), r.Yield.Servings, cmp.Or(actor.Model, actor.ID), where))
	fmt.Fprint(v.out, warningsText(v.job.Plan))
}

func (v *progressView) observe(p *cook.Progress) {
	if p.Notice != "" {
		v.say(clock(p.Elapsed) + "  ! " + p.Notice)
		return
	}
	if p.Step == nil {
		return
	}
	if p.Step != v.latest.Step {
		v.close()
		v.shownAt = p.Elapsed - reprintEvery + 2*time.Second // by when there is a reading
	}
	v.latest = *p
	if since := p.Elapsed - v.shownAt; since >= reprintEvery || v.live && since >= redrawEvery && p.State != execution.NeedsHuman {
		v.draw()
	}
}

// close leaves the present step's line showing how it ended.
func (v *progressView) close() {
	if v.latest.Step != nil && (v.live || v.latest.Known && v.shownAt != v.latest.Elapsed) {
		v.draw()
	}
	v.endLine()
}

func (v *progressView) draw() {
	p := &v.latest
	line := fmt.Sprintf("%s  %2d/%d  %-4s %-13s", clock(p.Elapsed), p.Number, p.Count, document.Printable(p.Step.Node), short(p.Step.Op))
	if p.Known {
		line += fmt.Sprintf(" %6.1f °C  band %s", p.TempC, bandText(&p.Step.Method))
	}
	if p.Known && p.Estimated {
		line += "  estimated"
	}
	if p.Step.By == execution.Human {
		line += "  by the person"
	}
	if p.State == execution.Paused {
		line += "  paused"
	}
	v.shownAt, line = p.Elapsed, strings.TrimRight(line, " ")
	if v.live {
		fmt.Fprint(v.out, "\r", line, "\x1b[K")
		v.lineOpen = true
	} else {
		fmt.Fprintln(v.out, line)
	}
}

func (v *progressView) endLine() {
	if v.lineOpen {
		fmt.Fprintln(v.out)
		v.lineOpen = false
	}
}

func (v *progressView) say(text string) {
	v.endLine()
	fmt.Fprintln(v.out, document.Printable(text))
}

func clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d:%02d", int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60)
}
