package console_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestSignalsPage(t *testing.T) {
	s := newWeekSite(t)
	exchange := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"signals": [{}]}`) }))
	defer exchange.Close()
	s.get("/week/signals").says("Signals are off", "The plan has nothing to send")
	s.get("/week").press("Plan the week")
	off := s.get("/week/signals").says("What would be sent", "Onions and garlic:", "With the telling foods")
	off.press("Opt in", "exchange="+exchange.URL, "region=<b>Cairo").is(400).says("That was not saved")
	on := off.press("Opt in", "exchange="+exchange.URL, "region=EG/<b>Cairo", "contribute=yes", "credential=cws_secret")
	on.says("Signals are on", "What has been sent", "ignored as unverified: 1").lacks("cws_secret")
	on.press("Save the settings", "telling=yes").says("What has been sent").lacks("With the telling foods")
	s.get("/household/left").says("EG/<b>Cairo", "Onions and garlic:").lacks("Nothing at all")
	exchange.Close()
	on.press("Sync now").says("The exchange did not answer")
	on.press("Opt out").says("Signals are off", "Your withdrawal has yet")
}
