package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
)

// EntryMember is the member of a recall that names its entry, as NAME@VERSION.
const EntryMember = "x-entry"

// A Move is a change of status.
type Move struct {
	Status listing.Status `json:"status"`
	// Version is left out to move them all. An empty one is a mistake, and not that.
	Version *string `json:"version,omitzero"`
	Message string  `json:"message,omitzero" maxLength:"500"`
	// Reason is that of the Recall, for the status recalled.
	Reason string `json:"x-reason,omitzero"`
}

// ReadMove refuses a member that it does not know, since a version that is
// misspelt or null would be taken for all of them, and no move can be undone.
func ReadMove(doc *document.Document) (m Move, err error) {
	members, _ := doc.Value().(map[string]any)
	for name, value := range members {
		if !strings.HasPrefix(name, "x-") && !slices.Contains([]string{"status", "version", "message"}, name) || name == "version" && value == nil {
			return m, denial.Errorf(denial.Invalid, "the member %.40q is unknown or null; give status, and perhaps version and message", name)
		}
	}
	if err := doc.Decode(&m); err != nil {
		return m, denial.Errorf(denial.Invalid, "%v", err)
	}
	return m, nil
}

// Move takes versions forward, and returns those that were asked for. Of several,
// any that is further on already stays there.
func (r *Registry) Move(ctx context.Context, by Caller, name string, m Move) (entries []document.Raw, err error) {
	err = r.Store.Write(ctx, func(ctx context.Context) error {
		if err := r.mayActFor(ctx, by, listing.Namespace(name)); err != nil {
			return err
		}
		switch {
		case !slices.Contains(m.Status.Values(), m.Status):
			return denial.Errorf(denial.Invalid, "the status is one of %v", m.Status.Values())
		case utf8.RuneCountInString(m.Message) > 500:
			return denial.Errorf(denial.Invalid, "the message is over the limit of 500 characters")
		}
		versions, err := r.versionsOf(ctx, name)
		if err != nil {
			return err
		}
		versions = slices.DeleteFunc(versions, func(v Version) bool { return m.Version != nil && v.Version != *m.Version })
		if len(versions) == 0 {
			return denial.Errorf(denial.NotFound, "%s has no version %.100q", name, *m.Version)
		}
		if !overrules(by, m) && !slices.ContainsFunc(versions, func(v Version) bool { return !m.Status.Before(v.Status) }) {
			return denial.Errorf(denial.Conflict, "%s@%s is %s, and a status never goes back; publish a new version", name, versions[0].Version, versions[0].Status)
		}
		for i := range versions {
			if err := r.move(ctx, by, &versions[i], m); err != nil {
				return err
			}
		}
		entries = docsOf(versions)
		return nil
	})
	return entries, err
}

// overrules is true of the operator's recall, which a publisher must not be able to
// forestall with a narrower one or a deletion.
func overrules(by Caller, m Move) bool { return by.Operator && m.Status == listing.Recalled }

func (r *Registry) move(ctx context.Context, by Caller, v *Version, m Move) error {
	if !v.Status.Before(m.Status) {
		if overrules(by, m) {
			return r.recall(ctx, by, v, m)
		}
		return nil
	}
	doc, err := document.Parse(v.Name, v.Doc)
	if err != nil {
		return err
	}
	members := map[string]any{"status": m.Status, movedMember: document.TimestampOf(r.Now())}
	if m.Message != "" { // or else why it was recalled outlives its deletion
		members[MessageMember] = m.Message
	}
	if doc, err = amend(doc, members); err != nil {
		return err
	}
	v.Status, v.Doc = m.Status, doc.Canonical()
	if m.Status == listing.Recalled {
		if err := r.recall(ctx, by, v, m); err != nil {
			return err
		}
	}
	return r.Store.MoveVersion(ctx, *v)
}

// recall signs for what a publisher asks, so it gives a publisher little reach.
// Every target has a hash, without which it would cover any document of that id,
// and the entry's is its own and not the sha256, which a publisher can choose.
func (r *Registry) recall(ctx context.Context, by Caller, v *Version, m Move) error {
	namespace, local, _ := strings.Cut(v.Name, "/")
	now, usualReason := r.Now(), "device_safety"
	if v.Kind == listing.RecipeCollection {
		usualReason = "food_safety"
	}
	id := "recall-" + digest(fmt.Sprint(v.Name, "@", v.Version, " ", by.Operator))[:32]
	if issued, err := r.Store.HasRegistryRecall(ctx, id); err != nil || issued {
		return err
	}
	recall := execution.Recall{
		Core: document.CoreVersion, Kind: "Recall", ID: id, IssuedAt: document.TimestampOf(now), Issuer: r.id(),
		Targets:  []execution.RecallTarget{{Ref: "cw:" + namespace + ":" + local, Hash: v.Hash}},
		Severity: document.HarmHigh, Reason: cmp.Or(m.Reason, usualReason), Action: "block", Detail: m.Message,
	}
	recipes, err := r.Store.HeldRecipes(ctx, v.Seq, !by.Operator)
	if err != nil {
		return err
	}
	for _, held := range recipes {
		recall.Targets = append(recall.Targets, execution.RecallTarget{Ref: "cw:" + namespace + ":" + held.ID, Hash: held.Hash})
	}
	doc, err := document.Of("recall", recall)
	if err != nil {
		return err
	}
	if doc, err = amend(doc, map[string]any{EntryMember: v.Name + "@" + v.Version}); err != nil {
		return err
	}
	if doc, err = r.Signer.Sign(doc, now); err != nil {
		return err
	}
	if problems := conformance.ValidateShape(conformance.KindRecall, doc).Problems; len(problems) > 0 {
		return denial.Errorf(denial.Invalid, "the recall would be invalid at %s: %s", problems[0].Pointer, problems[0].Message)
	}
	return r.Store.AddRegistryRecall(ctx, id, now, doc.Canonical())
}

// Recalls returns the feed from an instant on, the oldest first.
func (r *Registry) Recalls(ctx context.Context, since time.Time) ([]document.Raw, error) {
	docs, err := r.Store.RegistryRecalls(ctx, since)
	return raws(docs), err
}
