package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// A missionDoor has the flags of the commands that ask a hub about its Missions.
type missionDoor struct{ weekDoor }

func newMissionCommand(e *env) *cobra.Command {
	d := &missionDoor{weekDoor{env: e}}
	cmd := group("mission", "Ask for a meal, and have the hub plan, buy and cook it",
		d.newCommand(), d.listCommand(), d.showCommand(), d.approveCommand(), d.cancelCommand(), d.amendCommand(), d.receiveCommand(),
		d.signalCommand(), d.tellCommand(), d.tasksCommand(), d.doneCommand(),
		d.revokeCommand(), d.disputeCommand(), d.exportCommand(), d.verifyCommand(), d.eraseCommand(), d.providersCommand(), d.credentialsCommand(), newMissionDemoCommand(e),
	)
	cmd.AddCommand(d.proposalsCommand(), d.requestsCommand())
	cmd.Long = `Ask for a meal, and have the hub plan, buy and cook it.

The commands call a hub, with an adult's token. An id may be left out while only
one Mission is open. signal, tell, tasks and done are for anyone at home, and for devices.`
	return cmd
}

// calls completes a command that calls the hub.
func (d *missionDoor) calls(cmd *cobra.Command, run func(ctx context.Context, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) }
	d.remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&d.asJSON, "json", false, "print JSON")
	return cmd
}

// call reads the reply into answer, unless that is nil.
func (d *missionDoor) call(ctx context.Context, method, path string, body, answer any) (*document.Document, error) {
	reply, err := d.remote.atHome(ctx, method, "/missions"+path, body)
	if err != nil || answer == nil {
		return reply, err
	} else if reply == nil {
		return nil, errEmptyReply
	}
	return reply, reply.Decode(answer)
}

func isMissionID(arg string) bool { return strings.HasPrefix(arg, "mission-") }

// onOne completes a command whose first argument is an id, which may be left
// out, and which takes from least to most others. run gets the Mission's path.
func (d *missionDoor) onOne(cmd *cobra.Command, least, most int, run func(ctx context.Context, path string, rest []string) error) *cobra.Command {
	cmd.Args = cobra.RangeArgs(least, most+1)
	return d.calls(cmd, func(ctx context.Context, args []string) (err error) {
		var id string
		switch {
		case slices.Contains(args, ""):
			return usageErrorf("an argument is empty; is a variable unset?")
		case len(args) > most, len(args) > least && isMissionID(args[0]):
			id, args = args[0], args[1:]
		default:
			if id, err = d.onlyOpen(ctx); err != nil {
				return err
			}
		}
		return run(ctx, "/"+url.PathEscape(id), args)
	})
}

func (d *missionDoor) onlyOpen(ctx context.Context) (string, error) {
	var all []holder.Summary
	if _, err := d.call(ctx, http.MethodGet, "", nil, &all); err != nil {
		return "", err
	}
	open := slices.DeleteFunc(all, func(s holder.Summary) bool { return s.State.IsFinal() })
	if len(open) != 1 {
		return "", usageErrorf("%d Missions are open, so give an id; 'cookwala mission list' has them", len(open))
	}
	return open[0].ID, nil
}

// tell makes a call that gives a Mission, and prints how it stands.
func (d *missionDoor) tell(ctx context.Context, path string, body any) error {
	status := new(api.MissionStatus)
	reply, err := d.call(ctx, http.MethodPost, path, body, status)
	if err != nil {
		return err
	}
	return d.printMission(reply, status, func(a *account.Account) string { return missionHead(a, status.Waiting) })
}

func (d *missionDoor) printMission(reply *document.Document, status *api.MissionStatus, words func(*account.Account) string) error {
	var sent struct {
		Mission document.Raw `json:"mission"`
	}
	if err := reply.Decode(&sent); err != nil {
		return err
	} else if status.Mission == nil {
		return errEmptyReply
	}
	return d.print(sent.Mission, words(&account.Account{Mission: status.Mission, People: status.People}))
}

func (d *missionDoor) listCommand() *cobra.Command {
	return d.calls(&cobra.Command{Use: "list", Short: "List the Missions, the latest first", Args: cobra.NoArgs}, func(ctx context.Context, _ []string) error {
		var all []holder.Summary
		if _, err := d.call(ctx, http.MethodGet, "", nil, &all); err != nil {
			return err
		} else if len(all) == 0 {
			return d.print(all, "There is no Mission. Begin one with 'cookwala mission new'.\n")
		}
		rows := table{"ID\tSTATE\tDISH\tWISH"}
		for _, s := range all {
			state := string(s.State)
			if s.Asks {
				state += ", has a question"
			}
			rows.printableRow(s.ID, state, s.Dish["en"], s.Intent["en"])
		}
		return d.print(all, rows.String())
	})
}

func (d *missionDoor) showCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show [ID]", Short: "Say how a Mission stands, who saw what, and why each thing was decided", Long: "Say how a Mission stands. With --json it prints the Mission document."}
	return d.onOne(cmd, 0, 0, func(ctx context.Context, path string, _ []string) error {
		status, log := new(api.MissionStatus), new(ledger.Bundle)
		reply, err := d.call(ctx, http.MethodGet, path, nil, status)
		if err == nil && !d.asJSON {
			_, err = d.call(ctx, http.MethodGet, path+"/log", nil, log)
		}
		if err != nil {
			return err
		}
		return d.printMission(reply, status, func(a *account.Account) string {
			a.History = historyOf(a.Mission, log)
			return missionText(a, status.Waiting)
		})
	})
}

// historyOf returns the events that a document was built from, or nil if they
// cannot be read. It takes the bundle's own keys, and so is only for display.
func historyOf(m *mission.Mission, log *ledger.Bundle) []*mission.Event {
	if log == nil || m.EventLog == nil || m.EventLog.HeadSeq >= len(log.Events) {
		return nil
	}
	p := mission.NewProjection(grant.Believing(log.Keys))
	for i := range m.EventLog.HeadSeq + 1 {
		if p.Apply(log.Record(i)) != nil {
			return nil
		}
	}
	return p.History
}

func (d *missionDoor) approveCommand() *cobra.Command {
	var question string
	cmd := d.onOne(&cobra.Command{
		Use: "approve [ID] [CHOICE]", Short: "Answer a Mission's question",
		Long:    "Answer a Mission's open question with one of the choices that 'mission show' lists.\nWith none the answer is yes, if that is a choice.",
		Example: "  cookwala mission approve\n  cookwala mission approve mission-3fa91c07be12d4e5 cheaper_mode",
	}, 0, 1, func(ctx context.Context, path string, rest []string) error {
		var status api.MissionStatus
		if _, err := d.call(ctx, http.MethodGet, path, nil, &status); err != nil {
			return err
		} else if status.Mission == nil {
			return errEmptyReply
		}
		q, choice := status.Mission.OpenQuestion(), append(rest, "yes")[0]
		switch {
		case q == nil:
			return errors.New("this Mission has no open question")
		case question != "" && q.ID != question:
			return fmt.Errorf("the open question is now %s; read it with 'cookwala mission show'", q.ID)
		case !q.Offers(choice):
			return usageErrorf("give one of the choices.\n%s", questionText(&account.Account{Mission: status.Mission, People: status.People}, q))
		}
		fmt.Fprintln(d.stderr, document.Printable(q.Text["en"]+" Answering: "+choice))
		return d.tell(ctx, path+"/answer", map[string]string{"question": q.ID, "choice": choice})
	})
	cmd.Flags().StringVar(&question, "question", "", "answer only if the open question has this `id`")
	return cmd
}

func (d *missionDoor) cancelCommand() *cobra.Command {
	return d.onOne(&cobra.Command{Use: "cancel [ID]", Short: "End a Mission: stop its cooking and cancel its orders"}, 0, 0,
		func(ctx context.Context, path string, _ []string) error { return d.tell(ctx, path+"/cancel", nil) })
}

func (d *missionDoor) receiveCommand() *cobra.Command {
	return d.onOne(&cobra.Command{Use: "receive [ID] [CODE]", Short: "Say that the order has come, with the code that was given at the door"}, 0, 1,
		func(ctx context.Context, path string, rest []string) error {
			return d.tell(ctx, path+"/receive", map[string]string{"code": append(rest, "")[0]})
		})
}

func (d *missionDoor) revokeCommand() *cobra.Command {
	return d.onOne(&cobra.Command{Use: "revoke [ID] PROVIDER", Short: "Bar a provider from a Mission, and cancel what it has promised"}, 1, 1,
		func(ctx context.Context, path string, rest []string) error {
			return d.tell(ctx, path+"/revoke", map[string]string{"provider": rest[0]})
		})
}

func (d *missionDoor) disputeCommand() *cobra.Command {
	var claim, text string
	cmd := d.onOne(&cobra.Command{
		Use: "dispute [ID] PROVIDER --claim SUM", Short: "Claim money back from a provider, while the Mission's log is open",
		Example: `  cookwala mission dispute corner --claim "2.50 USD" --text "The onions were rotten."`,
	}, 1, 1, func(ctx context.Context, path string, rest []string) error {
		sum := strings.Fields(strings.ToUpper(claim))
		if len(sum) != 2 {
			return usageErrorf(`--claim: give an amount and its currency, such as "2.50 USD"`)
		}
		return d.tell(ctx, path+"/dispute", map[string]any{"provider": rest[0], "text": text, "claim": document.Money{Amount: sum[0], Currency: sum[1]}})
	})
	cmd.Flags().StringVar(&claim, "claim", "", "the `sum` to claim, with its currency")
	cmd.Flags().StringVar(&text, "text", "", "the complaint, in `words` that the provider will read")
	return cmd
}

func (d *missionDoor) exportCommand() *cobra.Command {
	var output string
	var bare bool
	cmd := d.onOne(&cobra.Command{
		Use: "export [ID] -o FILE", Short: "Save a Mission's signed log, for anyone to verify",
		Long: "Save a Mission's signed log. Its payloads say what the home eats and what it paid;\nwithout them a reader sees only who acted, when, and in what type of event.",
	}, 0, 0, func(ctx context.Context, path string, _ []string) error {
		reply, err := d.call(ctx, http.MethodGet, fmt.Sprintf("%s/log?payloads=%t", path, !bare), nil, new(ledger.Bundle))
		if err == nil { // a reply that is no log must not replace a file that is
			_, err = ledger.Decode(reply)
		}
		if err != nil {
			return err
		}
		return d.writeDocument(output, reply)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write to this `file`, or - for standard output")
	cmd.Flags().BoolVar(&bare, "no-payloads", false, "leave out what the events say")
	return cmd
}

func (d *missionDoor) eraseCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "erase ID", Short: "Destroy the key of a Mission that is over, and so all that it says", Args: cobra.ExactArgs(1)}
	return d.calls(cmd, func(ctx context.Context, args []string) error {
		if _, err := d.call(ctx, http.MethodDelete, "/"+url.PathEscape(args[0]), nil, nil); err != nil {
			return err
		}
		return d.print(map[string]string{"erased": args[0]}, "Erased. Its chain of events can still be exported and verified.\n")
	})
}
