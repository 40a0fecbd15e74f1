package logexport

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/datadir"
)

// An episode says which task a run was at, second by second.
type episode struct {
	Cookwala   string              `json:"cookwala"`
	Execution  string              `json:"execution"`
	Recipe     string              `json:"recipe"`
	RecipeHash string              `json:"recipeHash"`
	Device     execution.LogDevice `json:"device"`
	Outcome    execution.Outcome   `json:"outcome"`
	Segments   []segment           `json:"segments"`
	Consent    execution.Consent   `json:"consent"`
	Privacy    execution.Privacy   `json:"privacy"`
	Simulated  bool                `json:"x-simulated,omitzero"`
	Envelopes  string              `json:"x-envelopes,omitzero"`
}

type segment struct {
	Node       string                  `json:"node"`
	Op         string                  `json:"op"`
	VerifiedBy execution.VerifiedBy    `json:"verifiedBy"`
	EnvelopeOK bool                    `json:"envelopeOk"`
	StartS     *float64                `json:"start_s,omitzero"`
	EndS       *float64                `json:"end_s,omitzero"`
	Deviation  execution.DeviationKind `json:"deviation,omitzero"`
	TaskIndex  int                     `json:"task_index"`
}

// Added says what AddTo did.
type Added struct {
	// Path is the episode's file.
	Path               string
	Segments, NewTasks int
	// Already is set if the folder had the episode.
	Already bool
	// Mixed is set if the folder's episodes are not all under the same consent.
	Mixed bool
}

// AddTo adds the run to the LeRobot data set in dir. No task there changes its
// index, and no episode is replaced.
func (run *Run) AddTo(ctx context.Context, dir string) (*Added, error) {
	name := run.ID + ".json"
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return nil, fmt.Errorf("the log's id %q cannot name a file on this system", run.ID)
	}
	episodes := filepath.Join(dir, "meta", "cookwala")
	if err := os.MkdirAll(episodes, 0o755); err != nil {
		return nil, fileProblem(dir, "cannot be written: "+cause(err), "name a folder for the data set")
	}
	unlock, err := lockFolder(ctx, episodes)
	if err != nil {
		return nil, err
	}
	defer unlock()

	tasks, err := readTasks(filepath.Join(dir, "meta", "tasks.jsonl"))
	if err != nil {
		return nil, err
	}
	added := &Added{Path: filepath.Join(episodes, name), Segments: len(run.steps)}
	if added.Mixed, err = survey(episodes, tasks, run.consent.Dataset); err != nil {
		return nil, err
	}
	doc, err := document.Of(added.Path, run.episode(tasks))
	if err != nil {
		return nil, err
	}
	switch old, err := readEpisode(added.Path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case bytes.Equal(old.Canonical(), doc.Canonical()):
		added.Already = true
		return added, nil
	default:
		return nil, fileProblem(added.Path, "this episode has the same id, and differs in its run, language or consent", "delete it to replace it, or name another folder")
	}

	// Tasks first: a crash between the two leaves only tasks that nothing uses yet.
	if added.NewTasks = tasks.added; tasks.added > 0 {
		if err := write(tasks.path, tasks.text); err != nil {
			return nil, err
		}
	}
	return added, write(added.Path, doc.Bytes())
}

func (run *Run) episode(tasks *taskList) *episode {
	indexes := map[string]int{}
	for _, t := range run.tasks {
		indexes[t.node] = tasks.index(cmp.Or(t.words, t.bare))
	}
	seconds := func(t time.Time) *float64 {
		if t.IsZero() {
			return nil
		}
		return new(float64(t.Sub(run.start)) / float64(time.Second)) // Seconds rounds twice, and gives 1.1179999999999999
	}
	e := &episode{
		Cookwala: document.CoreVersion, Execution: run.ID, Recipe: run.recipe, RecipeHash: run.recipeHash, Device: run.device,
		Outcome: run.outcome, Consent: run.consent, Privacy: run.privacy, Simulated: run.simulated,
	}
	if run.unmeasured {
		e.Envelopes = notMeasured
	}
	for _, s := range run.steps {
		index, inRecipe := indexes[s.node]
		if !inRecipe { // such as a wash
			index = tasks.index(opWords(s.op))
		}
		e.Segments = append(e.Segments, segment{s.node, s.op, s.verifiedBy, s.envelopeOK, seconds(s.start), seconds(s.end), s.deviation, index})
	}
	return e
}

// survey checks that the episodes have their tasks, since a lost task's index
// would be given to other words. It reports whether any is for another data set.
func survey(dir string, tasks *taskList, dataset string) (mixed bool, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		doc, err := readEpisode(filepath.Join(dir, entry.Name()))
		if err != nil {
			return false, err
		}
		var e episode
		if err := doc.Decode(&e); err != nil {
			return false, err
		}
		for i, s := range e.Segments {
			if !tasks.taken[s.TaskIndex] {
				return false, problem(doc, document.Pointer("segments", i, "task_index"), tasks.path+" does not have this task",
					"put that file back as it was, or export to a new folder")
			}
		}
		mixed = mixed || e.Consent.Dataset != dataset
	}
	return mixed, nil
}

func readEpisode(path string) (*document.Document, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return document.Read(path, f)
}

func write(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := datadir.WriteFile(path, data, mode); err != nil {
		return fileProblem(path, "cannot be written: "+cause(err), "check its folder")
	}
	return nil
}
