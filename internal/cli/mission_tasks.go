package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// inKitchen makes a call that is open to every member and device.
func (d *missionDoor) inKitchen(ctx context.Context, method, path string, body, answer any) error {
	reply, err := d.remote.atHome(ctx, method, path, body)
	if err != nil {
		return asUsage(err)
	} else if reply == nil {
		return errEmptyReply
	}
	return reply.Decode(answer)
}

func (d *missionDoor) signal(ctx context.Context, s api.KitchenSignal) error {
	var heard api.Hearing
	if err := d.inKitchen(ctx, http.MethodPost, "/kitchen/signals", s, &heard); err != nil {
		return err
	}
	return d.print(heard, document.Printable(strings.Join(append([]string{"The hub has heard"}, heard.Missions...), ", and so has "))+".\n")
}

func (d *missionDoor) signalCommand() *cobra.Command {
	var s api.KitchenSignal
	var rows table
	kinds := slices.DeleteFunc(living.Kind("").Values(), func(k living.Kind) bool { return k == living.Instruction })
	for _, kind := range kinds {
		rows.printableRow("", string(kind), account.Cause(kind)["en"])
	}
	cmd := &cobra.Command{
		Use: "signal KIND", Short: "Say that something has happened in the kitchen, or is over", Args: cobra.ExactArgs(1),
		Long:    "Say that something has happened in the kitchen, with or without a Mission. Anyone at\nhome may, and it takes an adult to say that it is over. The kinds are:\n\n" + strings.TrimRight(rows.String(), "\n"),
		Example: "  cookwala mission signal child_near_hob\n  cookwala mission signal child_near_hob --over\n  cookwala mission signal mishap --incident too_salty",
	}
	flags := cmd.Flags()
	flags.BoolVar(&s.Over, "over", false, "say that it has ended")
	flags.StringVar(&s.Subject, "subject", "", "the `name` that tells two of a kind apart: a robot, a pantry's item, a place")
	flags.StringVar(&s.Incident, "incident", "", "what a mishap is, by its `name`, such as too_salty")
	flags.StringVar(&s.Mission, "mission", "", "the `id` of the one Mission whose dish it is about")
	return d.calls(cmd, func(ctx context.Context, args []string) error {
		if s.Kind = living.Kind(args[0]); !slices.Contains(kinds, s.Kind) {
			return usageErrorf("%.40q is not a kind of signal; 'cookwala mission signal --help' lists them", args[0])
		} else if s.Incident != "" && s.Kind != living.Mishap {
			return usageErrorf("--incident goes only with the kind mishap")
		} else if s.Incident != "" && !strings.Contains(s.Incident, ".") {
			s.Incident = "cw.incident." + s.Incident
		}
		return d.signal(ctx, s)
	})
}

func (d *missionDoor) tellCommand() *cobra.Command {
	s := api.KitchenSignal{Signal: living.Signal{Kind: living.Instruction}}
	cmd := &cobra.Command{
		Use: "tell ORDER", Short: "Tell the Missions that are at work to wait, go on or serve later", Args: cobra.ExactArgs(1),
		Long:    "Give an order: " + strings.Join(living.Orders, ", ") + ". Anyone at home may say pause.\nThe rest take an adult with as much say as whoever said otherwise.",
		Example: "  cookwala mission tell pause\n  cookwala mission tell delay --minutes 20",
	}
	cmd.Flags().IntVar(&s.Minutes, "minutes", 0, "the `number` by which to delay, up to 120")
	cmd.Flags().StringVar(&s.Mission, "mission", "", "tell only the Mission with this `id`")
	return d.calls(cmd, func(ctx context.Context, args []string) error {
		if s.Order = args[0]; s.Minutes != 0 && s.Order != "delay" {
			return usageErrorf("--minutes goes only with the order delay")
		}
		return d.signal(ctx, s)
	})
}

func (d *missionDoor) tasksCommand() *cobra.Command {
	return d.calls(&cobra.Command{Use: "tasks", Short: "List the tasks that you may take now, the most pressing first", Args: cobra.NoArgs}, func(ctx context.Context, _ []string) error {
		var open []holder.Opening
		if err := d.inKitchen(ctx, http.MethodGet, "/tasks", nil, &open); err != nil {
			return err
		} else if len(open) == 0 {
			return d.print(open, "There is nothing for you to do.\n")
		}
		rows := table{"TASK\tWHAT\tMISSION"}
		for _, o := range open {
			rows.printableRow(o.ID, account.JobOf(o.Mission, o.Task).Text["en"], o.Mission)
		}
		return d.print(open, rows.String())
	})
}

func (d *missionDoor) doneCommand() *cobra.Command {
	var id string
	var left float64
	cmd := &cobra.Command{
		Use: "done TASK", Short: "Say that a task is done", Args: cobra.ExactArgs(1),
		Example: "  cookwala mission done before/prep\n  cookwala mission done after/store_leftovers --left 25",
	}
	cmd.Flags().Float64Var(&left, "left", 0, "with the leftovers, the `percentage` of the dish that they are")
	cmd.Flags().StringVar(&id, "mission", "", "the `id` of its Mission, if two have such a task or a robot has taken it")
	return d.calls(cmd, func(ctx context.Context, args []string) error {
		report := living.Report{Task: args[0], Action: living.Done}
		if cmd.Flags().Changed("left") {
			if report.LeftPct = &left; !(left >= 0 && left <= 100) || !strings.Contains(report.Task, string(living.StoreRest)) {
				return usageErrorf("--left is from 0 to 100, and goes only with the task %s", living.StoreRest)
			}
		}
		var open []holder.Opening
		if err := d.inKitchen(ctx, http.MethodGet, "/tasks", nil, &open); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(o holder.Opening) bool { return o.ID != report.Task || id != "" && o.Mission != id })
		var task living.Task
		send := func(r living.Report) error {
			return d.inKitchen(ctx, http.MethodPost, "/missions/"+url.PathEscape(id)+"/tasks", r, &task)
		}
		switch {
		case len(open) > 1:
			return usageErrorf("%d Missions have that task, so give --mission", len(open))
		case len(open) == 1: // a device can finish only what it has claimed
			id = open[0].Mission
			if err := send(living.Report{Task: report.Task, Action: "claim"}); err != nil {
				return err
			}
			report.Fence = task.Lease.Fence
		case id == "":
			return fmt.Errorf("%.60q is not open to you; 'cookwala mission tasks' lists those that are", report.Task)
		}
		if err := send(report); err != nil {
			return err
		}
		return d.print(task, document.Printable("Done: "+account.JobOf(id, task).Text["en"])+".\n")
	})
}

// parseChores reads those of --chore.
func parseChores(texts []string) (chores []living.Chore, _ error) {
	for _, text := range texts {
		op, count, counted := strings.Cut(text, "=")
		c, err := living.Chore{Op: living.Op(op)}, error(nil)
		if counted {
			c.Count, err = strconv.Atoi(count)
		}
		if c.Op.About().Name == nil || err != nil || counted && (c.Count < 1 || c.Count > 60) {
			return nil, usageErrorf("--chore %.40q: give a chore and how many times, from 1 to 60, such as pack_food=4", text)
		}
		chores = append(chores, c)
	}
	return chores, nil
}

// floorText is what is going on and what there is to do, each with the command that ends it.
func floorText(a *account.Account) string {
	f := a.Floor()
	if f == nil {
		return ""
	}
	var going, jobs table
	for _, h := range f.Happenings {
		over := "cookwala mission signal " + string(h.Kind) + " --over"
		if h.Subject != "" { // it is a device's text, and may be pasted into a shell
			over += " --subject '" + strings.ReplaceAll(h.Subject, "'", `'\''`) + "'"
		}
		going.printableRow("", a.Clock(h.Since), h.Text["en"], over)
	}
	if f.Held != nil {
		going.printableRow("", "", f.Held["en"], "cookwala mission tell resume")
	}
	for _, j := range f.Jobs {
		jobs.printableRow("", j.Text["en"], "cookwala mission done "+j.ID+" --mission "+a.ID)
	}
	return missionSection("Going on", going) + missionSection("To do", jobs)
}
