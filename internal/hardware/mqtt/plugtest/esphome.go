package plugtest

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"
)

// ESPHome does what the example's YAML says, for a 1,500 W hot plate.
type ESPHome struct {
	Stop, Smoke bool
	// BootMs is what its clock starts at.
	BootMs uint32
}

const espTimerMs = 800

func (*ESPHome) facts() facts {
	return facts{
		Hello:  Hello{ID: "hot-plate-24a160", Username: "hot-plate", Password: Password, WillTopic: "hot-plate/status", Will: "offline", Persistent: true},
		online: "online", commands: "hot-plate/heat", powerW: 1500, tick: 50 * time.Millisecond,
	}
}

func (e *ESPHome) millis(p *Plug) uint32 {
	return e.BootMs + uint32(time.Since(p.booted).Milliseconds())
}

func (e *ESPHome) hear(p *Plug, _, payload string) {
	until, err := strconv.ParseUint(payload, 10, 32)
	left := int32(uint32(until) - e.millis(p))
	p.set(err == nil && left > 0 && left <= 2*espTimerMs && !e.Stop && !e.Smoke, time.Duration(min(left, espTimerMs))*time.Millisecond)
	e.Report(p)
}

func (e *ESPHome) beat(p *Plug, n int) {
	if e.Report(p); n%2 == 0 && !p.Mute {
		p.Say("hot-plate/probe", cmp.Or(p.Reading, fmt.Sprintf("%.2f", math.Round(p.probeC()*8)/8)), false)
	}
}

// Report is what a contact's opening sets off.
func (e *ESPHome) Report(p *Plug) {
	p.Say("hot-plate/report", fmt.Sprintf(`{"ms":%d,"relay":%t,"timerMs":%d,"powersUpOff":true,"stop":%t,"smoke":%t}`, e.millis(p), p.relay, espTimerMs, e.Stop, e.Smoke), false)
}
