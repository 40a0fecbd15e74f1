package patch

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/recipe"
)

// The threshold. Reports have no sender, so those of one day and one model of device
// count once: a kitchen that reports all evening, or sends its queue twice, is one report.
const (
	LeastReports = 5
	LeastDays    = 3
	Remembered   = 180 * 24 * time.Hour
)

// notTheRecipe are the contributing factors that no change to a recipe would help.
var notTheRecipe = []string{"sensor_missing", "sensor_fault", "agent_instruction", "human_override", "network", "power"}

// A signature is what reports of one recipe have to share.
type signature struct {
	node     int
	incident string
	external bool
}

func signatureOf(report *execution.IncidentReport, r *recipe.Recipe, hash string) (s signature, ok bool) {
	var revision, node string
	_ = json.Unmarshal(report.Extensions["x-recipeHash"], &revision) // either may be absent
	_ = json.Unmarshal(report.Extensions["x-node"], &node)
	if revision != hash && (revision != "" || r.Revision > 1) {
		return s, false
	}
	fits := 0
	for i, n := range r.Process.Nodes {
		if (node == "" || n.ID == node) && (report.Op == "" || n.Op == report.Op) {
			s.node, fits = i, fits+1
		}
	}
	s.incident = report.Category
	s.external = slices.ContainsFunc(report.ContributingFactors, func(f string) bool { return slices.Contains(notTheRecipe, f) })
	return s, fits == 1
}

// Draft returns a patch for each signature that has passed the threshold in some reports of a recipe.
func Draft(id string, doc *document.Document, reports []execution.IncidentReport, now time.Time) (drafts []Patch, _ error) {
	r, err := recipe.Decode(doc)
	if err != nil {
		return nil, err
	}
	seen := map[signature]map[[2]string]bool{}
	for i := range reports {
		report := &reports[i]
		day, err := time.Parse(time.DateOnly, report.Date)
		s, ok := signatureOf(report, r, doc.Hash())
		if age := now.Sub(day); !ok || err != nil || age > Remembered || age < -24*time.Hour { // a day, for the time zones
			continue
		} else if seen[s] == nil {
			seen[s] = map[[2]string]bool{}
		}
		seen[s][[2]string{report.Date, strings.ToLower(strings.TrimSpace(report.DeviceModel))}] = true
	}
	for s, counted := range seen {
		days := map[string]bool{}
		for one := range counted {
			days[one[0]] = true
		}
		if len(counted) < LeastReports || len(days) < LeastDays {
			continue
		}
		p := Patch{
			Kind: Kind, ID: fmt.Sprintf("patch_%x", sha256.Sum256(fmt.Append(nil, doc.Hash(), s)))[:18], Recipe: id, RecipeHash: doc.Hash(),
			Node: r.Process.Nodes[s.node].ID, Incident: s.incident, Reports: len(counted),
		}
		if p.remedy(doc, &r.Process.Nodes[s.node], s); len(p.Changes)+len(p.First) > 0 {
			drafts = append(drafts, p)
		}
	}
	slices.SortFunc(drafts, func(a, b Patch) int { return strings.Compare(a.ID, b.ID) })
	return drafts, nil
}

// remedy keeps each change that a kitchen would allow. With none, it makes a playbook.
func (p *Patch) remedy(doc *document.Document, n *recipe.Node, s signature) {
	try := func(member string, value any) {
		raw, err := json.Marshal(value)
		more := *p
		more.Changes = append(slices.Clip(p.Changes), Change{pointerTo(s.node) + member, raw})
		if _, refused := more.Apply(doc, doc); err == nil && refused == nil && !s.external && !sameValue(doc.At(pointerTo(s.node)+member), raw) {
			*p = more
		}
	}
	switch strings.TrimPrefix(s.incident, playbook.Prefix) {
	case "scorched_bottom", "burnt_surface", "burnt_smell", "overheat", "boilover", "curdled":
		if t, _ := n.Params.Target(); t != nil && !awaits(n, t.Sensor, t.Value-mostCoolerC/2) {
			try(target, t.Value-mostCoolerC/2)
		}
		try(stirring, max(math.Round(stirInterval(n)/2), shortestStirS))
		levels := recipe.AttentionNone.Values()
		try(attention, levels[min(slices.Index(levels, attentionOf(n))+1, len(levels)-1)])
	case "undercooked", "underbaked", "ccp_failed", "too_thin":
		if n.Until != nil {
			try(nominalTime, aFifthMore(n.Until.NominalTime))
			try(minTime, aFifthMore(n.Until.MinTime))
		}
	}
	if p.Changes == nil {
		p.First = firstFor(s.incident, n.Op)
	}
}

// awaits reports whether a step waits for a reading that it might not get at a setpoint.
func awaits(n *recipe.Node, sensor string, setpoint float64) bool {
	if n.Until != nil {
		for check := range n.Until.Checks() {
			if floor, ok := check.Floor(); ok && check.Sensor == sensor && floor >= setpoint {
				return true
			}
		}
	}
	return false
}

func aFifthMore(d document.Duration) document.Duration {
	length, _ := d.Value() // one that is absent gives a change that is refused
	return document.DurationOf((length * 6 / 5).Round(time.Second))
}

// firstFor puts another dish before the same one again, since its step is known to go wrong.
func firstFor(incident, op string) (refs []string) {
	best := playbook.Facts{Op: op, WarmMinutes: new(0.0), MayAdd: func(string) bool { return true }}
	for _, o := range playbook.Bundled().Options(incident, best) {
		if o.Kind.Keeps() || o.Kind == playbook.Switch {
			refs = append(refs, o.Ref())
		}
	}
	return refs
}
