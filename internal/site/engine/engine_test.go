package engine

import (
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/cookbook"
)

func TestAPanicIsAnAnswer(t *testing.T) {
	if got := Answer(func() (any, error) { panic("out of range") }); !strings.Contains(got, `"error": "out of range"`) {
		t.Errorf("got %s", got)
	}
}

func TestTextMessages(t *testing.T) {
	pages, err := Open(Stock{}, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ lang, text, want string }{
		{"en", "OFFER 36KG YOGURT C T4 UB0511", "day 05 of month 11"},
		{"en", "OFFER 36KG YOGURT C T9", "NOT LISTED: chilled food is over 5C"},
		{"ar", "OFFER 36KG YOGURT C T9", "المبرد فوق 5 درجات"},
		{"en", "OFFER 12KG CHICKEN A", "unsafe as A"},
		{"en", "OFER 36KG YOGURT C", "Did you mean: OFFER 36KG YOGURT C"},
		{"en", "HAND A7K 30 REJ 6 PACK T4.4", "hot food is under 60C"},
		{"en", "HAND A7K 30", "A temperature is missing."},
		{"en", "CLAIM A7K ALL", "The message is understood."},
		{"en", "", "It cannot be read."},
		{"en", `"><b>`, "&#34;&gt;&lt;b&gt;"},
		{"en", "OFFER 3KG \xff C", "How it is read"},
		{"en", strings.Repeat("OFFER ", 400), "too long"},
	} {
		drawing, err := pages.Draw(Request{Page: SMS, Lang: c.lang, Form: "text=" + url.QueryEscape(c.text)})
		if err != nil || !strings.Contains(string(drawing.HTML), c.want) {
			t.Errorf("%.40q does not give %q: %v", c.text, c.want, err)
		}
	}
}

func TestALinkMayCarryTrackingTags(t *testing.T) {
	var stock Stock
	for _, entry := range cookbook.Devices().Entries() {
		stock.Devices = append(stock.Devices, File{entry.Name, string(entry.Doc.Bytes())})
	}
	pages, err := Open(stock, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	for form, bad := range map[string]bool{"utm_source=news&utm_medium=mail": false, "fbclid=x": false, "gclid=x": false, "devic=x&gclid=x": true} {
		drawing, err := pages.Draw(Request{Page: Workbench, Form: form})
		if err != nil || strings.Contains(string(drawing.HTML), "does not give a device") != bad {
			t.Errorf("%s is a bad link: %t (%v)", form, !bad, err)
		}
	}
}

// Each of these would add megabytes to the module, or have it built again at every change.
func TestImportsAreFew(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps").Output()
	if err != nil {
		t.Fatal(err)
	}
	if heavy := regexp.MustCompile(`(?m)^(net|net/http|database/sql|.*/internal/(hub|app|conformance|cookbook|rescue|views/assets))$`).FindAll(out, -1); heavy != nil {
		t.Errorf("the module imports %s", heavy)
	}
}
