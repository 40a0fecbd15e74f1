package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// postingCommands are what needs, pledges and vehicles have in common.
type postingCommands[T rescue.Posting] struct {
	*env
	noun string
	// rows shows postings, with times in a zone.
	rows func(*time.Location, ...T) table
	// flags has the flag that fills each member.
	flags map[string]string
}

// add completes cmd, which posts what build makes of its flags.
func (c postingCommands[T]) add(cmd *cobra.Command, build func(v *rescue.View, org string) (T, error)) *cobra.Command {
	var f rescueFlags
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var posted rescue.Posted[T]
		var zone *time.Location
		err := f.change(cmd.Context(), func(d *rescue.Desk) error {
			doc, err := build(&d.View, args[0])
			if zone = d.Now.Location(); err == nil {
				posted, err = rescue.Post(d, doc)
			}
			return err
		})
		if refusal, ok := errors.AsType[*rescue.Error](err); ok {
			for at := refusal.Pointer; at != ""; at = at[:strings.LastIndex(at, "/")] {
				if flag := c.flags[at]; flag != "" {
					return fmt.Errorf("%s: %w", flag, err)
				}
			}
		}
		if err != nil {
			return err
		}
		for _, id := range posted.Replaced {
			fmt.Fprintf(c.stderr, "This replaces %s, whose time it overlaps.\n", id)
		}
		return f.show(c.env, posted, c.rows(zone, *posted.Doc))
	}
	f.register(cmd, "{posted, replaced}")
	return cmd
}

func (c postingCommands[T]) list() *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the " + c.noun + "s whose time is not over",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.view(cmd.Context(), func(v *rescue.View) error {
				docs, err := rescue.Postings[T](v)
				if err != nil {
					return err
				}
				return f.show(c.env, docs, c.rows(v.Now.Location(), docs...))
			})
		},
	}
	f.register(cmd, "an array of "+c.noun+"s")
	return cmd
}

func (c postingCommands[T]) withdraw() *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "withdraw ID",
		Short: "Withdraw a " + c.noun,
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := f.change(cmd.Context(), func(d *rescue.Desk) error {
				_, err := rescue.Withdraw[T](d, args[0])
				return err
			})
			if err != nil {
				return err
			}
			return f.show(c.env, map[string]string{"withdrawn": args[0]}, "Withdrew "+args[0]+".\n")
		},
	}
	f.register(cmd, "{withdrawn}, the id")
	return cmd
}

// periodFlags are --from and --to.
type periodFlags struct{ from, to string }

func (f *periodFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.from, "from", "", "the first `day`, such as 2026-11-25, or a time such as 2026-11-25T09:00 (default: today)")
	cmd.Flags().StringVar(&f.to, "to", "", "the last `day`, or a time (default: the first day)")
}

func newRescuePledgeCommand(e *env) *cobra.Command {
	c := postingCommands[allocation.Pledge]{e, "pledge", pledgeTable, map[string]string{
		"/available/from": "--from", "/available/to": "--to", "/items": "--item", "/note": "--note",
	}}
	var (
		period periodFlags
		items  []string
		note   string
	)
	add := c.add(&cobra.Command{
		Use:     "add DONOR --item KG,STORAGE,NAME",
		Short:   "Record food that a donor expects to offer",
		Example: `  cookwala rescue pledge add org:giza.farm --from 2026-11-27 --item 300,ambient,tomatoes`,
	}, func(v *rescue.View, org string) (p allocation.Pledge, err error) {
		p = allocation.Pledge{Kind: allocation.KindPledge, From: org, Note: note}
		for _, text := range items {
			weight, rest, _ := strings.Cut(text, ",")
			storage, name, named := strings.Cut(rest, ",")
			kg, err := parseNumber(strings.TrimSpace(weight))
			if err != nil || !named {
				return p, usageErrorf("--item takes kilograms, storage and a name, such as 12.5,chilled,cheese; not %.60q", text)
			}
			p.Items = append(p.Items, allocation.PledgedItem{Name: strings.TrimSpace(name), Kg: kg, Storage: humanitarian.Storage(strings.TrimSpace(storage))})
		}
		p.Available, err = v.Period(period.from, period.to)
		return p, err
	})
	period.register(add)
	add.Flags().StringArrayVar(&items, "item", nil, "`KG,STORAGE,NAME`, once for each item; storage is "+joined(humanitarian.Ambient.Values()))
	add.Flags().StringVar(&note, "note", "", "a `note`, with no personal data")
	requireFlags(add, "item")
	return group("pledge", "Record food that donors expect to offer", add, c.list(), c.withdraw())
}

func pledgeTable(zone *time.Location, pledges ...allocation.Pledge) table {
	t := table{"ID\tDONOR\tAVAILABLE\tFOOD"}
	for _, p := range pledges {
		var items []string
		for _, item := range p.Items {
			items = append(items, fmt.Sprintf("%s kg %s (%s)", kgText(item.Kg), item.Name, item.Storage))
		}
		t.printableRow(p.ID, p.From, windowText(p.Available, zone), joined(items))
	}
	return t
}

func newRescueVehicleCommand(e *env) *cobra.Command {
	c := postingCommands[allocation.Vehicle]{e, "vehicle", vehicleTable, map[string]string{
		"/label": "--label", "/vehicle": "--kind", "/capacityKg": "--capacity", "/windows": "--day and --hours", "/base": "--lat and --lon", "/note": "--note",
	}}
	var (
		vehicle  = allocation.Vehicle{Kind: allocation.KindVehicle}
		days     []string
		hours    string
		lat, lon floatFlag
		add      *cobra.Command
	)
	add = c.add(&cobra.Command{
		Use:   "add ORG --label TEXT --kind KIND --capacity KG --hours HOURS",
		Short: "Say when a vehicle is free, and what it can carry",
		Example: `  cookwala rescue vehicle add org:cairo.north-bank --label "Van 1" --kind refrigerated \
    --capacity 600 --day 2026-11-25,2026-11-26 --hours 09:00-13:00`,
	}, func(v *rescue.View, org string) (_ allocation.Vehicle, err error) {
		vehicle.Org = org
		if add.Flags().Changed("lat") || add.Flags().Changed("lon") {
			member, err := v.Organization(org)
			if err != nil {
				return vehicle, err
			}
			if member.Site == nil {
				return vehicle, fmt.Errorf("%s has no site; give it a --country and --admin1 with cookwala rescue org set", org)
			}
			vehicle.Base = &humanitarian.Site{Country: member.Site.Country, Admin1: member.Site.Admin1}
			override(add.Flags(), "lat", &vehicle.Base.Lat, (*float64)(&lat))
			override(add.Flags(), "lon", &vehicle.Base.Lon, (*float64)(&lon))
		}
		vehicle.Windows, err = v.Shifts(days, allocation.SplitHours(hours))
		return vehicle, err
	})
	flags := add.Flags()
	flags.StringVar(&vehicle.Label, "label", "", "a `name` for the vehicle, never its driver's")
	flags.StringVar((*string)(&vehicle.Body), "kind", "", "its `kind`: "+joined(allocation.Plain.Values())+"; a car with cool boxes is insulated")
	flags.Var((*floatFlag)(&vehicle.CapacityKg), "capacity", "the kilograms that it can carry")
	flags.StringSliceVar(&days, "day", nil, "the `days` on which it is free, such as 2026-11-25 (default: today)")
	flags.StringVar(&hours, "hours", "", "its `hours` on those days, such as 09:00-13:00,15:00-18:00")
	flags.Var(&lat, "lat", "the latitude of its base (default: the organization's site)")
	flags.Var(&lon, "lon", "the longitude of its base")
	flags.StringVar(&vehicle.Note, "note", "", "a `note`, with no personal data")
	requireFlags(add, "label", "kind", "capacity", "hours")
	return group("vehicle", "Record the vehicles that can fetch food", add, c.list(), c.withdraw())
}

func vehicleTable(zone *time.Location, vehicles ...allocation.Vehicle) table {
	t := table{"ID\tORG\tLABEL\tKIND\tKG\tFREE"}
	for _, v := range vehicles {
		var windows []string
		for _, w := range v.Windows {
			windows = append(windows, windowText(w, zone))
		}
		t.printableRow(v.ID, v.Org, v.Label, string(v.Body), kgText(v.CapacityKg), joined(windows))
	}
	return t
}

func kgText(kg float64) string { return strconv.FormatFloat(kg, 'f', -1, 64) }

func momentText(t document.Timestamp, zone *time.Location) string {
	at, _ := t.Value() // it was checked when it was stored
	return at.In(zone).Format("2 Jan 15:04")
}

func windowText(w humanitarian.Window, zone *time.Location) string {
	return momentText(w.From, zone) + " to " + momentText(w.To, zone)
}
