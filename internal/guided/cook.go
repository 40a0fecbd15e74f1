package guided

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A Cook is one dish being made, as it stood at one moment. It must not be changed.
type Cook struct {
	State
	// Recipe is the cook's own copy, as written. Scaled is that for the servings.
	Recipe, Scaled *recipe.Recipe
	// Log is signed, and nil until the cook has ended.
	Log *document.Document

	source *document.Document
}

// A State is all of a cook that is not its recipe or its log. Who the diners
// are has shaped the checks, and is not kept.
type State struct {
	ID       string           `json:"id"`
	Dish     document.LangMap `json:"dish"`
	Servings float64          `json:"servings"`
	// Thermometer is what the person said at the start. It decides what a check
	// offers first, and never what it accepts.
	Thermometer bool `json:"thermometer"`
	// UnverifiedCatalog is as in [Choices].
	UnverifiedCatalog bool `json:"unverifiedCatalog,omitzero"`

	// Steps are in the order of cooking, and At is the one on show.
	Steps  []Step  `json:"steps"`
	At     int     `json:"at"`
	Checks []Check `json:"checks,omitzero"`
	Timers []Timer `json:"timers,omitzero"`
	// Remedies are what the person chose to do when something went wrong.
	Remedies []Remedy `json:"remedies,omitzero"`

	StartedAt time.Time         `json:"startedAt"`
	EndedAt   time.Time         `json:"endedAt,omitzero"`
	Outcome   execution.Outcome `json:"outcome,omitzero"`
	// Draft is the log as admission left it, with the limits of that day.
	Draft *execution.Log `json:"draft"`
}

// A Step is one node of the recipe.
type Step struct {
	// Node is its index in the recipe's process.
	Node int `json:"node"`
	// After lists the steps whose checks have to be met before this one begins.
	After []int `json:"after,omitzero"`
	// Band, if the operation has one, is where Thermometer should read, and
	// CeilingC a limit on that.
	Band        *recipe.Band `json:"band,omitzero"`
	Thermometer string       `json:"thermometer,omitzero"`
	CeilingC    *float64     `json:"ceilingC,omitzero"`

	StartedAt time.Time `json:"startedAt,omitzero"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// Ended reports whether the dish has been served or given up.
func (s *State) Ended() bool { return s.Outcome != "" }

// Unverified reports whether a check was got past without a measurement.
func (s *State) Unverified() bool { return slices.ContainsFunc(s.Checks, Check.Unverified) }

// Node returns a step of the scaled recipe.
func (c *Cook) Node(step int) *recipe.Node { return &c.Scaled.Process.Nodes[c.Steps[step].Node] }

// Owed lists the checks that stand in the way of a step, or with len(Steps), of
// serving. A step that needs nothing from another can be done while that cooks,
// but a written step does not say what it needs.
func (c *Cook) Owed(step int) (checks []int) {
	needsAll := step == len(c.Steps) || c.Node(step).Op == opServe || c.Node(step).Op == recipe.OpLegacyStep
	for i, check := range c.Checks {
		if !check.Met() && check.Step < step && (needsAll || slices.Contains(c.Steps[step].After, check.Step)) {
			checks = append(checks, i)
		}
	}
	return checks
}

const opServe = "cw.op.serve"

// Open reports whether a check can be answered yet. Nobody knows in which step
// the food of a suggested one comes off the heat.
func (c *Cook) Open(check int) bool {
	return check >= 0 && check < len(c.Checks) && (c.Checks[check].Suggested || !c.Steps[c.Checks[check].Step].StartedAt.IsZero())
}

// advance starts the next step's clock afresh, in case it was only being read
// before. Once something has been measured in it, it has begun for good.
func (c *Cook) advance(now time.Time) {
	c.Steps[c.At].EndedAt = now
	c.At++
	next := &c.Steps[c.At]
	if next.StartedAt.IsZero() || !slices.ContainsFunc(c.Checks, func(k Check) bool { return k.Step == c.At && k.Readings != nil }) {
		next.StartedAt, next.EndedAt = now, time.Time{}
	}
}

func (c *Cook) record() (r Record, err error) {
	r = Record{ID: c.ID, Recipe: c.source.Bytes()}
	if c.Log != nil {
		r.Log = c.Log.Canonical()
	}
	r.State, err = json.Marshal(c.State)
	return r, err
}

func (c *Cook) clone() (*Cook, error) {
	r, err := c.record()
	if err != nil {
		return nil, err
	}
	twin := *c
	twin.State, err = r.state()
	return &twin, err
}

func (r Record) state() (s State, err error) {
	if err := json.Unmarshal(r.State, &s); err != nil {
		return s, fmt.Errorf("guided cook %s: %w", r.ID, err)
	}
	return s, nil
}

func (r Record) open() (c *Cook, err error) {
	c = new(Cook)
	if c.State, err = r.state(); err != nil {
		return nil, err
	}
	if c.source, err = document.Parse("the recipe of guided cook "+r.ID, r.Recipe); err != nil {
		return nil, err
	}
	if c.Recipe, err = recipe.Decode(c.source); err != nil {
		return nil, err
	}
	if c.Scaled, err = c.Recipe.Scaled(c.Servings); err != nil {
		return nil, err
	}
	if r.Log != nil {
		c.Log, err = document.Parse("the log of guided cook "+r.ID, r.Log)
	}
	return c, err
}
