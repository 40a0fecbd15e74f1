package plugtest

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
)

// Tasmota is a plug with the topic "cooker", a meter and a DS18B20.
type Tasmota struct {
	// LoadW is 320 unless set. The rest are the firmware's settings.
	LoadW                   float64
	PulseTime, PowerOnState int
	// SaveState is SetOption0, and Fahrenheit is SetOption8.
	SaveState, Fahrenheit bool
	// BlindWhenOff is SetOption21 0.
	BlindWhenOff bool
	// Locked makes a relay that is on stay so, as a rule of the owner's might.
	Locked bool

	tempC, kWh, watts float64
}

func (t *Tasmota) facts() facts {
	return facts{
		Hello:  Hello{ID: "DVES_C00CE2", Username: "plug", Password: Password, WillTopic: "tele/cooker/LWT", Will: "Offline"},
		online: "Online", commands: "cmnd/cooker/#", powerW: cmp.Or(t.LoadW, 320), tick: 100 * time.Millisecond,
	}
}

func onOff(on bool) string {
	if on {
		return "ON"
	}
	return "OFF"
}

func (t *Tasmota) hear(p *Plug, topic, payload string) {
	result := func(format string, value any) { p.Say("stat/cooker/RESULT", fmt.Sprintf(format, value), false) }
	switch strings.ToUpper(strings.TrimPrefix(topic, "cmnd/cooker/")) {
	case "POWER":
		timer := time.Duration(t.PulseTime) * 100 * time.Millisecond
		if t.PulseTime > 111 {
			timer = time.Duration(t.PulseTime-100) * time.Second
		}
		if t.Locked && p.relay {
			p.set(true, 0)
		} else if payload != "" {
			p.set(payload == "ON", timer)
		}
		result(`{"POWER":%q}`, onOff(p.relay))
		p.Say("stat/cooker/POWER", onOff(p.relay), false)
	case "PULSETIME1":
		result(`{"PulseTime1":{"Set":%d,"Remaining":0}}`, t.PulseTime)
	case "POWERONSTATE":
		result(`{"PowerOnState":%d}`, t.PowerOnState)
	case "SETOPTION0":
		result(`{"SetOption0":%q}`, onOff(t.SaveState))
	case "SETOPTION21":
		result(`{"SetOption21":%q}`, onOff(!t.BlindWhenOff))
	case "STATUS":
		if payload == "10" && !p.Mute {
			p.Say("stat/cooker/STATUS10", `{"StatusSNS":`+t.sensors(p)+`}`, false)
		}
	default:
		result(`{"Command":%q}`, "Unknown")
	}
}

// beat reads the meter every second and the probe every two, and sends telemetry
// at its fastest, which is every ten.
func (t *Tasmota) beat(p *Plug, n int) {
	if n%2 == 0 {
		if t.kWh, t.watts = math.Floor(p.joules/3600)/1000, 0; p.relay || p.Welded && !t.BlindWhenOff {
			t.watts = p.powerW
		}
	}
	if n%4 == 0 {
		t.tempC = p.probeC()
	}
	if n%20 == 0 && !p.Mute {
		p.Say("tele/cooker/SENSOR", t.sensors(p), false)
	}
}

func (t *Tasmota) sensors(p *Plug) string {
	const kWhBefore = 41.5
	temp, unit := t.tempC, "C"
	if t.Fahrenheit {
		temp, unit = temp*1.8+32, "F"
	}
	return fmt.Sprintf(`{"Time":%q,"DS18B20":{"Id":"0119127A3C5D","Temperature":%s},"ENERGY":{"Total":%.3f,"Power":%.0f},"TempUnit":%q}`,
		time.Now().Format("2006-01-02T15:04:05"), cmp.Or(p.Reading, fmt.Sprintf("%.1f", temp)), kWhBefore+t.kWh, t.watts, unit)
}
