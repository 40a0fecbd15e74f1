package patch

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
)

func TestOnlyWhatTightensIsApplied(t *testing.T) {
	soup, _ := cookbook.Recipe("tomato-soup")
	apply := func(to *document.Document, node, path, value string) (*document.Document, error) {
		path = strings.Replace(path, "@", pointerTo(int(node[1]-'1')), 1)
		return (&Patch{RecipeHash: soup.Hash(), Node: node, Changes: []Change{{path, document.Raw(value)}}}).Apply(soup, to)
	}
	for _, c := range [][4]string{
		{"n5", "@/attention", `"continuous"`, ""},
		{"n5", "@/params/stir/intervalS", "60", ""},
		{"n5", "@/until/minTime", `"PT28M"`, ""},
		{"n4", "@/params/target/value", "155", ""},
		{"n4", "@/attention", `"monitor"`, "may only rise"},
		{"n5", "@/params/stir/intervalS", "600", "may only shorten"},
		{"n5", "@/until/minTime", `"PT1M"`, "may only grow"},
		{"n7", "@/until/nominalTime", `"PT40M"`, "a step that cooks"},
		{"n4", "@/params/target/value", "170", "may only fall"},
		{"n4", "@/params/target/tolerance", "16", "tolerance is not a member"},
		{"n5", "@/pause/maxPause", `"PT50M"`, "maxPause is not a member"},
		{"n5", "@/hazards", `["hz_steam"]`, "hazards is not a member"},
		{"n7", "@/until/all/0/gte", "59", "gte is not a member"},
		{"n5", "/ingredients/0/qty/value", "7", "/ingredients/0/qty/value is not"},
		{"n5", "/safety/allergens/eu14", "[]", "/safety/allergens"},
		{"n5", "/safety/ccps", "[]", "not a member"},
		{"n5", "/process/nodes/2/attention", `"continuous"`, "not a member"},
		{"n5", "/no/such", "1", "not a member"},
	} {
		if _, err := apply(soup, c[0], c[1], c[2]); (err == nil) != (c[3] == "") || !strings.Contains(fmt.Sprint(err), c[3]) {
			t.Errorf("%v: %v", c, err)
		}
	}
	stirred, _ := apply(soup, "n5", "@/params/stir/intervalS", "60")
	if _, err := apply(stirred, "n5", "@/params/stir/intervalS", "120"); err == nil {
		t.Error("a patch has undone another")
	} else if _, err := apply(stirred, "n4", "@/params/target/value", "155"); err != nil {
		t.Error(err)
	}
}

func TestDraft(t *testing.T) {
	soup, _ := cookbook.Recipe("tomato-soup")
	now := time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct{ reports, incident, op, factor, want string }{ // a report is a day and a model
		{"1a 2a 3a 4a", "scorched_bottom", "saute", "", ""},
		{"1a 1a 1a 2a 2a 2a 3a 3a 3a", "scorched_bottom", "saute", "", ""},
		{"1a 1b 1c 2a 2b 2c", "scorched_bottom", "saute", "", ""},
		{"1a 1b 2a 2b 3a", "scorched_bottom", "", "", ""},
		{"1a 1b 2a 2b 3a", "scorched_bottom", "saute", "", "value=155 intervalS=15 "},
		{"1a 1b 2a 2b 3a", "boilover", "simmer", "", `intervalS=120 attention="monitor" `},
		{"1a 1b 2a 2b 3a", "undercooked", "simmer", "", `nominalTime="PT36M" minTime="PT30M" `},
		{"1a 1b 2a 2b 3a", "overheat", "saute", "sensor_fault", "cw.pb.overheat#other_dish"},
	} {
		var reports []execution.IncidentReport
		for _, r := range strings.Fields(c.reports) {
			reports = append(reports, execution.IncidentReport{
				Date: "2026-03-0" + r[:1], DeviceModel: r[1:], Category: "cw.incident." + c.incident,
				Op: strings.TrimSuffix("cw.op."+c.op, "cw.op."), ContributingFactors: []string{c.factor},
			})
		}
		drafts, err := Draft("soup", soup, reports, now)
		got := ""
		for _, p := range drafts {
			for _, change := range p.Changes {
				got += fmt.Sprintf("%s=%s ", change.Path[strings.LastIndex(change.Path, "/")+1:], change.Value)
			}
			got += strings.Join(p.First, " ")
		}
		if old, _ := Draft("soup", soup, reports, now.AddDate(1, 0, 0)); err != nil || got != c.want || old != nil {
			t.Errorf("%v: %q, %v; a year on, %v", c, got, err, old)
		}
	}
}
