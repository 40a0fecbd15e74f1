package hub

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/trust"
)

// A recall was verified when it arrived. It is never forgotten, even if its
// issuer's key is later withdrawn.
type recall struct {
	execution.Recall
	hash     string
	issuedAt time.Time
	json     []byte
}

func readRecall(doc *document.Document) (r recall, err error) {
	if err := doc.Decode(&r.Recall); err != nil {
		return r, err
	}
	r.hash, r.json = doc.Hash(), doc.Canonical()
	r.issuedAt, err = r.IssuedAt.Value()
	return r, err
}

const recallWords = " has issued recall "

// StoppedByRecall reads the reason, since a run is stopped before its recall is on file.
func (s *Status) StoppedByRecall() bool { return strings.Contains(s.Reason, recallWords) }

func (r *recall) words() string {
	return document.Clip(fmt.Sprintf("%.200s"+recallWords+"%s of this recipe (%s, %s)", r.Issuer, r.ID, r.Reason, r.Severity), 400)
}

func (h *Hub) loadRecalls(ctx context.Context) error {
	recalls, err := h.filedRecalls(ctx)
	h.setRecalls(recalls)
	return err
}

func (h *Hub) filedRecalls(ctx context.Context) ([]recall, error) {
	stored, err := h.Store.Recalls(ctx)
	if err != nil {
		return nil, err
	}
	return readRecalls(stored)
}

func readRecalls(stored [][]byte) ([]recall, error) {
	recalls := make([]recall, len(stored))
	for i, data := range stored {
		doc, err := document.Parse("a stored recall", data)
		if err != nil {
			return nil, err
		}
		if recalls[i], err = readRecall(doc); err != nil {
			return nil, err
		}
	}
	return recalls, nil
}

func (h *Hub) setRecalls(recalls []recall) {
	slices.SortStableFunc(recalls, func(a, b recall) int { return a.issuedAt.Compare(b.issuedAt) })
	h.recalls.Store(&recalls)
}

// Recalls returns those issued at or after a time, oldest first.
func (h *Hub) Recalls(since time.Time) []document.Raw {
	feed := []document.Raw{}
	for _, r := range *h.recalls.Load() {
		if !r.issuedAt.Before(since) {
			feed = append(feed, r.json)
		}
	}
	return feed
}

// AddRecall takes a recall that a trusted issuer has signed, and stops a run if
// it says to. Adding one again changes nothing.
func (h *Hub) AddRecall(ctx context.Context, doc *document.Document) error {
	if err := validate(conformance.KindRecall, doc); err != nil {
		return err
	}
	added, err := readRecall(doc)
	if err != nil {
		return denial.Errorf(denial.Invalid, "%v", err)
	}
	keys, err := h.Keys()
	if err != nil {
		return err
	}
	if reason := keys.For(trust.ForRecalls).Verify(doc, added.Issuer); reason != trust.OK || added.Issuer == "" {
		return denial.Errorf(denial.Forbidden, "the recall is not signed by a key of its issuer that this hub trusts for recalls (%s)", reason)
	}

	return h.enforce(ctx, added)
}

// TakeFiledRecalls puts in force those that another process has verified and stored.
func (h *Hub) TakeFiledRecalls(ctx context.Context) error {
	filed, err := h.filedRecalls(ctx)
	for _, r := range filed {
		if !h.holds(r) {
			err = errors.Join(err, h.enforce(ctx, r))
		}
	}
	return err
}

func (h *Hub) holds(r recall) bool {
	return slices.ContainsFunc(*h.recalls.Load(), func(held recall) bool { return held.hash == r.hash })
}

func (h *Hub) enforce(ctx context.Context, added recall) error {
	h.stopRecalled(&added)
	return h.atDesk(context.WithoutCancel(ctx), func() error {
		h.stopRecalled(&added) // a run may have started while this waited
		if h.holds(added) {
			return h.saveUnsaved()
		}
		h.setRecalls(append(slices.Clone(*h.recalls.Load()), added))
		change := &Change{
			Recall: &Filed{Hash: added.hash, JSON: added.json},
			Events: []Event{h.number(CloudEvent{Type: EventRecall, Priority: "high", Data: added.json})},
		}
		saved := h.insist(change)
		h.feed.add(change.Events)
		if !saved {
			return denial.Errorf(denial.Unavailable, "the recall is in force, but the hub cannot write to its disk; send it again later")
		}
		return nil
	})
}

func (h *Hub) stopRecalled(by *recall) {
	for _, r := range h.runs.all() {
		if by.Action == execution.RecallBlockAndStopRunning && r.job != nil && h.covers(by, r.job.Recipe.ID, r.job.Order.Recipe.Hash()) {
			r.stop(cook.StopCause(by.words()))
		}
	}
}

// covers counts a recall that names a recipe by its id in a catalog's index, or the recipe that it was patched from.
func (h *Hub) covers(r *recall, id, hash string) bool {
	original := h.Recipes.Original(hash)
	return r.coversAny(h.Recipes.IDs(id, hash), hash) || original != hash && r.coversAny(h.Recipes.IDs(id, original), original)
}

func (r *recall) coversAny(ids []string, hash string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return r.Covers(id, hash) })
}

// Recalled lists the recalls of one revision of a recipe, oldest first.
func (h *Hub) Recalled(id, hash string) (found []execution.Recall) {
	for _, r := range *h.recalls.Load() {
		if h.covers(&r, id, hash) {
			found = append(found, r.Recall)
		}
	}
	return found
}

func (h *Hub) recallsOf(job *cook.Job) iter.Seq[*recall] {
	return func(yield func(*recall) bool) {
		recalls, hash := *h.recalls.Load(), job.Order.Recipe.Hash()
		for i := range recalls {
			if h.covers(&recalls[i], job.Recipe.ID, hash) && !yield(&recalls[i]) {
				return
			}
		}
	}
}

func (h *Hub) checkRecalls(job *cook.Job) *execution.Plan {
	return h.refuseRecalled(job.Recipe.ID, job.Order.Recipe.Hash())
}

func (h *Hub) refuseRecalled(id, hash string) *execution.Plan {
	return refusalBy(*h.recalls.Load(), func(r *recall) bool { return h.covers(r, id, hash) })
}

// RecallRule refuses what some stored recalls name, as a hub would.
func RecallRule(stored [][]byte, listed cookbook.ListedIDs) (cook.Rule, error) {
	recalls, err := readRecalls(stored)
	return func(job *cook.Job) *execution.Plan {
		hash := job.Order.Recipe.Hash()
		return refusalBy(recalls, func(r *recall) bool { return r.coversAny(listed.IDs(job.Recipe.ID, hash), hash) })
	}, err
}

func refusalBy(recalls []recall, covers func(*recall) bool) *execution.Plan {
	for _, r := range recalls {
		if r.Action == execution.RecallWarn || !covers(&r) {
			continue
		}
		remedy := "choose another recipe"
		if r.Replacement != "" {
			remedy += "; the issuer suggests " + r.Replacement
		}
		return cook.Refuse(execution.RecipeRecalled, r.words(), remedy)
	}
	return nil
}
