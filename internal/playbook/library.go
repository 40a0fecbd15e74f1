package playbook

import (
	_ "embed" // for the playbooks
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
)

// A Playbook is the options for some incidents, the best first.
type Playbook struct {
	ID        string   `json:"id"`
	Incidents []string `json:"incidents"`
	Options   []Option `json:"options"`
}

// A Library is playbooks.
type Library struct{ Playbooks []Playbook }

//go:embed playbooks.json
var bundled []byte

// Bundled returns those that come with the program.
var Bundled = sync.OnceValue(func() *Library {
	l := new(Library)
	if err := json.Unmarshal(bundled, &l.Playbooks); err != nil {
		panic(err) // only a change to the file can bring this about
	}
	return l
})

// Options returns what can be done about an incident, the best first.
func (l *Library) Options(incident string, _ Facts) (options []Option) {
	for _, p := range l.Playbooks {
		for _, o := range p.Options {
			if o.Playbook = p.ID; slices.Contains(p.Incidents, incident) {
				options = append(options, o)
			}
		}
	}
	return options
}
