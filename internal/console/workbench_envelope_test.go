package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const explorer = "/workbench/envelope?op=simmer"

func TestTheExplorerSaysWhere(t *testing.T) {
	s := newSite(t)
	p := s.get(explorer).is(200).says("85 °C to 96 °C", "leaves the band", "At 5:00 (reading 6) it is 99.5 °C, above the band's top of 96 °C.")
	s.get("/workbench/envelope").says("160 °C to 190 °C")
	p.press("Check the trace", "trace=t,tempC\n0,20").press("Load the sample").says("(reading 6) it is 99.5 °C")
	p.press("Check the trace", "op=deep_fry").says("Safety limit 200 °C", "(reading 6) it is 199 °C")

	for want, fields := range map[string][]string{
		"It is in the band from 1:00 to the end":                {"trace=t,tempC\n0,20\n60,90\n120,96"},
		"At 1:30 (reading 2) it is 96.004 °C, above":            {"trace=time;temp\n0:00;90\n1:30;96,004"},
		"At 0:10 (reading 2) it is 80 °C, below":                {`trace=[{"t":1700000000,"tempC":90},{"t":1700000010,"tempC":80}]`},
		"jumped right over":                                     {"op=deep_fry", "trace=t,tempC\n0,120\n60,250\n120,175"},
		"At 1:00 it is 250 °C, past the safety limit of 200 °C": {"op=deep_fry", "trace=t,tempC\n0,170\n60,250"},
		"90 °C to 94 °C":                                        {"op=boil", "altitude=2400", "trace=t,tempC\n0,100"},
		"never reaches":                                         {"trace=t,tempC\n0,20"},
		"The target is outside the band":                        {"target=97"},
		"It ends at 94 °C, which misses the target of 90 °C":    {"target=90", "tolerance=1", "trace=t,tempC\n0,90\n9,94"},
		"It ends at 90.5 °C, which meets the target of 90 °C":   {"target=٩٠", "tolerance=0,5", "trace=t,tempC\n0,90.5"},
	} {
		p.press("Check the trace", fields...).is(200).says(want)
	}

	s.post("/display", "unit=F")
	p.press("Check the trace", "target=204.8", "tolerance=1.8", "trace=t,tempC\n0,95").
		says("185 °F to 204.8 °F", "It ends at 203 °F, which meets the target of 204.8 °F", "always in seconds and Celsius")
	p.press("Check the trace", "target=204.8", "tolerance=1.7", "trace=t,tempC\n0,95").says("misses the target")
}

func TestTheExplorerKeepsWhatItCannotRead(t *testing.T) {
	p := newSite(t).get(explorer)
	for field, want := range map[string]string{
		"trace=t,tempC\n0,20\n60,hot": `at line 3, column 4. "hot" is not a temperature`,
		`trace=[{"t":0}]`:             `"tempC" is missing`,
		"trace=" + hostile:            "name the columns t and tempC",
		"trace=t,tempC\n1e300,90":     "Reading 1 is too large",
		"trace=":                      "Paste a trace",
		"target=" + hostile:           "has to be a temperature",
		"tolerance=2":                 "needs a target",
		"tolerance=-1":                "from 0 up",
		"altitude=2,400":              "with no comma",
		"altitude=9000":               "to 6000",
		"op=fold":                     "Choose an operation",
	} {
		again := p.press("Check the trace", field).is(422).says(want, "no verdict")
		if name, typed, _ := strings.Cut(field, "="); name != "op" && valuesOf(again.withID("explorer"), nil).Get(name) != typed {
			t.Errorf("%q was not kept", field)
		}
	}
}

func TestALongTraceIsJudgedWhole(t *testing.T) {
	s := newSite(t)
	trace := func(readings int) []byte {
		text := []byte("Time (s)\tTemp (°C)\r\n")
		for i := range readings {
			text = fmt.Appendf(text, "%d\t%g\r\n", i, map[bool]float64{false: 90 + float64(i%5), true: 96.1}[i == 54321])
		}
		return text
	}
	const where = "At 15:05:21 (reading 54322) it is 96.1 °C"
	p := s.upload(explorer, "probe.tsv", trace(100_000)).is(200).says(where, "All 100000 readings are judged")
	if drawn := strings.Count(strings.Join(p.attrsUnder("picture", "d"), ""), ","); drawn > 610 {
		t.Errorf("%d points are drawn", drawn)
	}
	p.press("Check the trace", "target=94").says(where, "meets the target") // the file is now in the text box
	s.upload(explorer, "probe.tsv", trace(100_001)).is(422).says("the limit here is 100000")
	s.upload(explorer, hostile, []byte("t,tempC\n9,90\n3,90")).is(422).says("at line 3", "time goes backwards")
}

func TestTheWorkbenchInABrowser(t *testing.T) {
	b := newSite(t).open("/workbench?recipe=vegetable-pakora", phone)
	b.follow(`[name=preset][value=plain-hob]`)
	b.lookBothWays("workbench")
	b.click(`[value="cw.sense.oil_temp"]`)
	b.until(element("#gist") + `.innerText.includes("Accepted")`)
	if !eval[bool](b, `(r => r.top > 0 && r.bottom < innerHeight)(`+element("#gist")+`.getBoundingClientRect()) && location.href === `+element("#link")+`.href`) {
		t.Error("the verdict is out of sight, or the address is not the link")
	}
	b.click(`[name=all][value=cues]`)
	b.click(`[name=none][value=op-heat]`)
	b.reads("a person does every step")
	b.click("#copy-link")
	b.sees("#share [role=status] span:not([hidden])")
	b.do(chromedp.Reload())
	b.until(element(`[value="cw.sense.vision"]`) + ".checked && !" + element(`[value="cw.op.boil"]`) + ".checked")

	b.visit(explorer + "&target=90&tolerance=2")
	b.lookBothWays("envelope")
	b.click("#point-5")
	b.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowDown, 4)))
	b.reads("The trace keeps to the band.")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.sees("#point-8")
	b.do(chromedp.KeyEvent(kb.Delete))
	b.until("!" + element("#point-8"))

	centre := func(selector string) (x, y float64) {
		at := eval[[2]float64](b, `(r => [r.x + r.width/2, r.y + r.height/2])(`+element(selector)+`.getBoundingClientRect())`)
		return at[0], at[1]
	}
	x, y := centre("#point-4")
	b.do(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft), chromedp.MouseEvent("mouseMoved", x, y+60, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", x, y+60, chromedp.ButtonLeft))
	b.reads("At 4:00 (reading 5)")
	b.sees(".exit")

	b.do(chromedp.EmulateViewport(phone, 740, chromedp.EmulateTouch))
	x, y = centre("#point-3")
	for _, touch := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}}},
		{Type: "touchMove", TouchPoints: []*input.TouchPoint{{X: x, Y: y - 20}}},
		{Type: "touchMove", TouchPoints: []*input.TouchPoint{{X: x, Y: y - 60}}},
		{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, touch)
		b.must(err)
	}
	b.reads("At 3:00 (reading 4) it is 100 °C")
	b.fill("#trace", "t,tempC\n0,hot")
	b.reads("at line 2")
}
