package logexport

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/personal"
	"github.com/cookwala/cookwala/recipe"
)

// washName is what our executor calls a wash, in every home alike.
var washName = regexp.MustCompile(`^wash-\d{1,3}$`)

// machineDetectors leave out the intruder, which tells of who was in the kitchen.
var machineDetectors = []string{
	kernel.DetectorRange, kernel.DetectorAge, kernel.DetectorStuck, kernel.DetectorJump, kernel.DetectorDisagreement,
	kernel.DetectorOverpressure, kernel.DetectorNoRise, kernel.DetectorShortfall, kernel.DetectorRiseWhileOff, kernel.DetectorDrawWhileOff,
	kernel.DetectorNoDraw, kernel.DetectorBoiledDry, kernel.DetectorRunaway, kernel.DetectorControlGap, kernel.DetectorPowerLost,
}

// anonymize leaves nothing that points at a person, a home or a time of day.
func (run *Run) anonymize(r *recipe.Recipe, secret []byte) {
	run.ID, run.recipe = pseudonym(secret, run), r.ID // a full reference may name the home's own catalog
	// The time of a grant is the same in all the logs of a home, and so links them.
	run.consent = execution.Consent{Dataset: Open, Withdrawable: run.consent.Withdrawable}
	run.privacy.TimePrecision = "day"
	// The hash of a manifest and the names of its packs tell one machine from its like.
	run.device = execution.LogDevice{
		Vendor: run.impersonal("the device's vendor", run.device.Vendor, "unknown"),
		Model:  run.impersonal("the device's model", run.device.Model, "unknown"),
	}
	run.dish = run.impersonal("the dish's name", run.dish, r.ID)
	for i, t := range run.tasks {
		run.tasks[i].words = run.impersonal("the text of step "+t.node, t.words, "")
	}
	run.moveToMidnight()
	run.dropOwnNames(r)
}

// pseudonym is keyed because a log's id may be made from its time, and a day has
// few enough instants to try them all against a plain hash.
func pseudonym(secret []byte, run *Run) string {
	mac := hmac.New(sha256.New, secret)
	mac.Write(fmt.Appendln(nil, run.ID, run.recipeHash, run.start.UnixNano()))
	return fmt.Sprintf("open-%x", mac.Sum(nil)[:12])
}

func (run *Run) impersonal(name, text, otherwise string) string {
	what := personal.Find(text)
	if what == "" {
		return text
	}
	run.Warnings = append(run.Warnings, fmt.Sprintf("%s is left out, as it seems to hold %s", name, what))
	return otherwise
}

// moveToMidnight keeps every duration. It is midnight in UTC, as an offset would
// say where the home is.
func (run *Run) moveToMidnight() {
	late := run.start.Sub(run.start.Truncate(24 * time.Hour))
	move := func(times ...*time.Time) {
		for _, t := range times {
			if !t.IsZero() {
				*t = t.Add(-late)
			}
		}
	}
	move(&run.start, &run.end)
	for i := range run.steps {
		move(&run.steps[i].start, &run.steps[i].end)
	}
	for i := range run.events {
		move(&run.events[i].at)
	}
}

// dropOwnNames replaces those that a home may have chosen, such as a limit that
// is named after a diner.
func (run *Run) dropOwnNames(r *recipe.Recipe) {
	limits := map[string]bool{}
	for _, limit := range device.DefaultLimits().Limits {
		limits[limit.ID] = limit.Kind != device.LimitUnattended
	}
	for _, point := range r.Safety.CCPs {
		limits[point.ID] = true
	}
	for i, e := range run.events {
		if !limits[e.limit] && !slices.Contains(machineDetectors, e.limit) {
			run.events[i].limit = "other"
		}
	}

	nodes := map[string]string{}
	for _, t := range run.tasks {
		nodes[t.node] = t.node
	}
	extras := 0
	for i, s := range run.steps {
		_, standard := recipe.LookupOperation(s.op)
		if !standard && !slices.ContainsFunc(r.Process.Nodes, func(n recipe.Node) bool { return n.Op == s.op }) {
			run.steps[i].op = "x-other.step"
		}
		if washName.MatchString(s.node) {
			continue
		}
		if nodes[s.node] == "" {
			extras++
			nodes[s.node] = fmt.Sprintf("extra:%d", extras) // which no recipe's step can be called
		}
		run.steps[i].node = nodes[s.node]
	}
}

// Secret returns the data folder's key for the ids of open data, which is made
// when it is first needed.
func Secret(ctx context.Context, dataDir string) ([]byte, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, fileProblem(dataDir, "the key for the ids of open data cannot be kept here: "+cause(err), "name another folder with --data")
	}
	unlock, err := lockFolder(ctx, dataDir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	path := filepath.Join(dataDir, datadir.ExportKey)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(rand.Text() + "\n")
		err = datadir.WriteFile(path, text, 0o600)
	}
	if err != nil {
		return nil, fileProblem(path, cause(err), "name another folder with --data")
	}
	// As many characters as rand.Text gives, for 128 bits.
	if secret := strings.TrimSpace(string(text)); len(secret) >= 26 {
		return []byte(secret), nil
	}
	return nil, fileProblem(path, "this key is damaged", "put it back from a backup, or delete it and have new ids")
}
