package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var recordKinds = []string{
	humanitarian.KindOffer, humanitarian.KindClaim, humanitarian.KindHandover, humanitarian.KindDistribution, rescue.KindRecall, rescue.KindCorrection,
}

// recordKind reads a kind as people type it: offers, Offer.
func recordKind(word string) (string, error) {
	for _, kind := range recordKinds {
		if strings.EqualFold(word, kind) || strings.EqualFold(word, kind+"s") {
			return kind, nil
		}
	}
	return "", usageErrorf("%q is not a kind of record; the kinds are %s", word, strings.ToLower(joined(recordKinds)))
}

func newRescueListCommand(e *env) *cobra.Command {
	var (
		f      rescueFlags
		q      rescue.Query
		states []string
	)
	cmd := &cobra.Command{
		Use:     "list [KIND]",
		Short:   "List offers, claims, handovers, distributions, recalls or corrections",
		Example: "  cookwala rescue list offers --state offered,claimed\n  cookwala rescue list handovers --from 2026-11-01 --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if q.Kind, err = recordKind(append(args, "offers")[0]); err != nil {
				return err
			}
			for _, day := range []string{q.From, q.To} {
				if _, err := time.Parse(time.DateOnly, day); day != "" && err != nil {
					return usageErrorf("--from and --to take a date such as 2026-11-25")
				}
			}
			q.States = typed[humanitarian.State](states)
			for _, state := range q.States {
				if q.Order = rescue.SoonestFirst; q.Kind != humanitarian.KindOffer || !slices.Contains(state.Values(), state) {
					return usageErrorf("--state is for offers, and takes %s", joined(state.Values()))
				}
			}
			return f.view(cmd.Context(), func(v *rescue.View) error {
				if o, err := v.Offer(q.Offer); err == nil { // a void one has no code, but still has a trail
					q.Offer = o.ID
				}
				var bodies []document.Raw
				t := table{"ID\tDAY\tORGANIZATION\tWHAT"}
				for r, err := range v.Records(q) {
					if err != nil {
						return err
					}
					if f.asJSON {
						bodies = append(bodies, r.Body)
					} else {
						t.printableRow(r.ID, r.Day, r.Org, gist(r))
					}
				}
				return f.show(e, bodies, t)
			})
		},
	}
	f.register(cmd, "an array of the documents")
	cmd.Flags().StringSliceVar(&states, "state", nil, "only offers in these `states`, the soonest to expire first")
	cmd.Flags().StringVar(&q.Org, "org", "", "only the records of the organization with this `id`")
	cmd.Flags().StringVar(&q.Offer, "offer", "", "only those that belong to the offer with this `id` or short code")
	cmd.Flags().StringVar(&q.From, "from", "", "the first `date`")
	cmd.Flags().StringVar(&q.To, "to", "", "the last `date`")
	return cmd
}

// gist says in a few words what a record is about.
func gist(r *rescue.Record) string {
	switch r.Kind {
	case humanitarian.KindOffer:
		return describe(r, func(o humanitarian.Offer) string {
			return fmt.Sprintf("%s: %s, until %s", strings.TrimSpace(o.Code+" "+string(o.State)), itemList(o.Items), o.Window.To)
		})
	case humanitarian.KindClaim:
		return describe(r, func(c humanitarian.Claim) string { return fmt.Sprintf("%s, pickup by %s", c.Offer, c.PickupBy) })
	case humanitarian.KindHandover:
		return describe(r, func(h humanitarian.Handover) string {
			return joined(append([]string{fmt.Sprintf("%s, leg %d, %s", h.Offer, h.Leg, h.Outcome)}, h.Findings...))
		})
	case humanitarian.KindDistribution:
		return describe(r, func(d humanitarian.Distribution) string {
			return joined(append([]string{fmt.Sprint(d.Meals, " meals")}, d.Findings...))
		})
	case rescue.KindRecall:
		return describe(r, func(c rescue.Recall) string { return c.Suspect.String() + ": " + c.Reason })
	}
	return describe(r, func(c rescue.Correction) string { return c.Action + " " + c.Record + ": " + c.Reason })
}

func describe[T any](r *rescue.Record, words func(T) string) string {
	var doc T
	if err := json.Unmarshal(r.Body, &doc); err != nil {
		return "damaged: " + err.Error()
	}
	return words(doc)
}

func itemList(items []humanitarian.Item) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item.Kg, " kg ", item.Name)
	}
	return document.Clip(joined(words), 60)
}

// findRecord looks for an id among all kinds, unless one is named, and then
// among the offers' short codes.
func findRecord(v *rescue.View, kind, name string) (*rescue.Record, error) {
	if kind != "" {
		kind, err := recordKind(kind)
		if err != nil {
			return nil, err
		}
		return v.Record(kind, name)
	}
	var found *rescue.Record
	for _, kind := range recordKinds {
		switch r, err := v.Record(kind, name); {
		case rescue.Is(err, rescue.NotFound):
		case err != nil:
			return nil, err
		case found != nil:
			return nil, usageErrorf("%s is the id of two kinds of record; choose with --kind %s or --kind %s", name, found.Kind, kind)
		default:
			found = r
		}
	}
	if found != nil {
		return found, nil
	}
	o, err := v.Offer(name)
	if rescue.Is(err, rescue.NotFound) {
		return nil, fmt.Errorf("no record has the id or the code %q, or it is void", name)
	} else if err != nil {
		return nil, err
	}
	return v.Record(humanitarian.KindOffer, o.ID)
}

const kindUsage = "the `kind` of record, if two kinds have this id"

func newRescueShowCommand(e *env) *cobra.Command {
	var (
		f    rescueFlags
		kind string
	)
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print the record with an id or a short code",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.view(cmd.Context(), func(v *rescue.View) error {
				r, err := findRecord(v, kind, args[0])
				if err != nil {
					return err
				}
				return e.printJSON(document.Raw(r.Body))
			})
		},
	}
	f.register(cmd, "the document, as it is without this too")
	cmd.Flags().StringVar(&kind, "kind", "", kindUsage)
	return cmd
}

func newRescuePurgeCommand() *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "purge",
		Short: "Delete the records that are past retention, as a server does every hour",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.open(cmd.Context(), func(r *app.Rescue) error { return r.Purge(cmd.Context()) })
		},
	}
	dataFlag(cmd, &f.dir)
	databaseFlag(cmd, &f.database)
	cmd.Flags().Var(&f.now, "now", nowUsage)
	return cmd
}
