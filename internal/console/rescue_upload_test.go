package console_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// offersSheet leaves the order of its dates and the zone of its times open.
func offersSheet(item string) []byte {
	var data bytes.Buffer
	_ = csv.NewWriter(&data).WriteAll([][]string{
		strings.Fields("offer_id donor_org country admin1 item kg storage date_kind date available_from available_to Shelf"),
		{"of-sheet", theGrocer, "EG", "Giza", item, "4,5", "ambient", "use by", "05/11/2026", "2026-11-02 10:00", "2026-11-02 20:00", "B"},
	})
	return data.Bytes()
}

func TestRescueUploadAsksPreviewsAndThenSaves(t *testing.T) {
	p := newProgram(t).as(theGrocer)
	p.get("/rescue/more").says("Spreadsheets")
	asked := p.upload("/rescue/upload", "today.csv", offersSheet(hostile)).is(422).says("Row 2", "I2", "Which is the day", "Which time zone", "Shelf").lacks("--")
	asked = asked.press("Check again", "date-order=dmy", "zone=Cairo time").is(422).says("not a time zone")
	preview := asked.press("Check again", "zone=Africa/Cairo").is(200).says(hostile, "4.5 kg", "2026-11-05", "2026-11-02 20:00 +02:00", "Test Grocer")
	p.get("/rescue/").lacks(hostile)
	preview.press("Add the new records").is(200).says("Every new record was saved")
	preview.press("Add the new records").is(200).says("nothing new")
	p.get("/rescue/").says(hostile)

	p.upload("/rescue/upload", "notes.txt", []byte("hello")).is(422).says("does not follow a template")
	p.upload("/rescue/upload", "large.csv", make([]byte, 4<<20+1)).is(413)
	p.as(theKitchen).upload("/rescue/upload", "theirs.csv", offersSheet("Figs")).
		press("Check again", "date-order=dmy", "zone=UTC").is(422).says("donor_org", "Only "+theGrocer)

	handover := "handover_id,offer_id,from_org,to_org,at,item_line,kg_accepted,temp_c,temp_method\nho-1,of-sheet," + theGrocer + "," + theKitchen + ",2026-11-02T10:30:00+02:00,1,4,21,probe\n"
	p.as(theBank).upload("/rescue/upload", "in.csv", []byte(handover)).is(200).says("Line 1: 4 kg accepted", "Test Kitchen")
	served := "distribution_id,org,country,admin1,date,meals,people_total\ndi-1," + theKitchen + ",EG,Giza,2026-11-02,8,7\n"
	p.upload("/rescue/upload", "out.csv", []byte(served)).is(200).says("Meals: 8", "<10", "Worth a look")
}

func TestRescueExportsAreAMembersOwn(t *testing.T) {
	p := newProgram(t)
	p.upload("/rescue/upload", "today.csv", offersSheet("=1+1")).press("Check again", "date-order=dmy", "zone=UTC").press("Add the new records").is(200)
	for org, sees := range map[string]bool{theBank: true, theGrocer: true, theKitchen: false} {
		got := p.as(org).get("/rescue/upload").press("As CSV").is(200).html
		if !strings.HasPrefix(got, "\uFEFFoffer_id,") || strings.Contains(got, ",'=1+1,") != sees {
			t.Errorf("%s got %s", org, got)
		}
	}
	p.get("/rescue/export?kind=offers&format=csv&from=2026-11-03&to=2026-11-01").is(422)
	p.get("/rescue/templates/offers.pdf").is(404)
	blank := p.get("/rescue/templates/handovers.xlsx").is(200).html
	p.upload("/rescue/upload", "blank.xlsx", []byte(blank)).is(200).says("Handovers", "nothing new")
	p.post("/rescue/sign-out")
	p.get("/rescue/export?kind=offers&format=csv").is(401)
}

func TestRescueUploadInABrowser(t *testing.T) {
	p := newProgram(t)
	file := filepath.Join(t.TempDir(), "monday.csv")
	p.must(os.WriteFile(file, offersSheet("Baladi bread"), 0o600))
	b := p.browse(theGrocer, "/rescue/upload", phone)
	b.lookBothWays("upload")
	b.do(chromedp.SetUploadFiles("#file", []string{file}))
	b.follow("#read")
	b.lookBothWays("upload-problems")
	b.fill("[name=date-order]", "dmy")
	b.fill("[name=zone]", "Africa/Cairo")
	b.follow("#again")
	b.lookBothWays("upload-preview")
	b.follow("#confirm")
	b.reads("Every new record was saved")
	b.look("upload-done")
}
