package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

// wishFlags are in the order in which they are applied: a time is read by its meal, and an aim by its budget.
var wishFlags = []struct{ name, field, usage string }{
	{"meal", wish.FieldMeal, "which `meal`: breakfast, lunch or dinner"},
	{"servings", wish.FieldServings, "the `number` who will eat"},
	{"at", wish.FieldServeAt, "the `time` to eat, such as 19:30 or \"tomorrow 7pm\""},
	{"dish", wish.FieldDish, "the dish, in your own `words`"},
	{"diet", wish.FieldDiets, "a `diet` to keep, such as halal; repeatable"},
	{"allergen", wish.FieldAllergens, "an `allergen` to keep out; repeatable"},
	{"avoid", wish.FieldAvoid, "another `food` to leave out; repeatable"},
	{"budget", wish.FieldBudget, "the greatest `sum` to spend, such as \"20 USD\""},
	{"aim", wish.FieldAim, "the `sum` to aim for, within the budget"},
}

// registerWish returns what gives the flags' values as replies.
func registerWish(cmd *cobra.Command) func() []wish.Reply {
	values := make([][]string, len(wishFlags))
	for i, f := range wishFlags {
		cmd.Flags().StringArrayVar(&values[i], f.name, nil, f.usage)
	}
	return func() (replies []wish.Reply) {
		for i, f := range wishFlags {
			for _, value := range values[i] {
				replies = append(replies, wish.Reply{Field: f.field, Answer: value})
			}
		}
		return replies
	}
}

// A dialogue puts questions to a person. It is nil if nobody is at a terminal.
type dialogue struct {
	*env
	lines *bufio.Scanner
}

func (e *env) dialogue() *dialogue {
	if !isTerminal(e.stdin) {
		return nil
	}
	return &dialogue{e, bufio.NewScanner(e.stdin)}
}

var errNoAnswer = errors.New("no answer was given, so nothing was done")

func (t *dialogue) ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(t.stderr, document.Printable(question), "\n> ")
	read := make(chan bool, 1)
	go func() { read <- t.lines.Scan() }() // a read cannot be interrupted, so this may outlive the command
	select {
	case <-ctx.Done():
	case more := <-read:
		if more {
			return strings.TrimSpace(t.lines.Text()), nil
		}
	}
	return "", errNoAnswer
}

// confirm returns an error unless the answer is yes.
func (t *dialogue) confirm(ctx context.Context, question string) error {
	answer, err := t.ask(ctx, question+" (y/n)")
	if answer = strings.ToLower(answer); err == nil && answer != "y" && answer != "yes" {
		return errors.New("that was not a yes, so nothing was done")
	}
	return err
}

func (d *missionDoor) newCommand() *cobra.Command {
	var (
		request holder.Request
		timeout time.Duration
		yes     bool
		chores  []string
	)
	cmd := &cobra.Command{
		Use: "new [SENTENCE]", Short: "Ask for a meal",
		Long: `Ask for a meal, in English or Arabic, or with flags. It shows what it understood.

At a terminal it asks about the rest, and then whether to begin. Elsewhere it
begins if nothing is missing or unclear, and otherwise exits with 2. Words that
it does not know may be an allergy, so not even --yes passes over them.`,
		Example: `  cookwala mission new "dinner for 5 at 19:30, halal, under 20 USD"
  cookwala mission new --servings 2 --at "tomorrow 8am" --allergen peanuts --budget "6 EUR" --yes`,
	}
	replies, flags := registerWish(cmd), cmd.Flags()
	flags.StringVar((*string)(&request.Topology), "topology", "", "the `way` that calls travel: direct (the default), chain, orchestrated or swarm")
	flags.BoolVar(&request.Hedge, "hedge", false, "ask all of a role's providers at once, and take the first good answer")
	flags.StringVar(&request.Strategy, "strategy", "", "the `name` of the way to join estimates (default: evidence_priority)")
	flags.DurationVar(&timeout, "timeout", holder.DefaultTimeout, "how long a provider has for one try, up to 2m")
	flags.StringArrayVar(&chores, "chore", nil, "a `chore` for when the food is ready, and how many times, such as pack_food=4; up to 3")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask whether to begin")
	return d.calls(cmd, func(ctx context.Context, args []string) (err error) {
		if request.TimeoutS = timeout.Seconds(); timeout <= 0 || timeout > 2*time.Minute {
			return usageErrorf("--timeout: give more than 0, and at most 2m")
		}
		if request.Chores, err = parseChores(chores); err != nil {
			return err
		}
		person := d.dialogue()
		if request.Wish, err = d.settle(ctx, wish.Talk{Text: strings.Join(args, " "), Replies: replies()}, person); err != nil {
			return err
		}
		if person != nil && !yes {
			if err := person.confirm(ctx, "Begin? The hub may then order food within that budget."); err != nil {
				return err
			}
		}
		return asUsage(d.tell(ctx, "", request))
	})
}

// asUsage blames the command line for a request that the hub finds invalid.
func asUsage(err error) error {
	if p, ok := errors.AsType[*client.Problem](err); ok && p.Status == http.StatusBadRequest {
		return usageErrorf("%s", p.Detail)
	}
	return err
}

// settle returns the wish once it has no gap.
func (d *missionDoor) settle(ctx context.Context, talk wish.Talk, person *dialogue) (wish.Wish, error) {
	understand := func(talk wish.Talk) (*wish.Understanding, error) {
		u := new(wish.Understanding)
		_, err := d.call(ctx, http.MethodPost, "/understand", talk, u)
		return u, asUsage(err)
	}
	u, err := understand(talk)
	for err == nil {
		fmt.Fprintln(d.stderr, "Understood:", document.Printable(u.Summary["en"]))
		if len(u.Gaps) == 0 {
			return u.Wish, nil
		} else if person == nil {
			return wish.Wish{}, usageErrorf("%s", wishGapsText(u.Gaps))
		}
		for gap := u.Gaps[0]; ; {
			answer, unanswered := person.ask(ctx, gap.Question["en"])
			if unanswered != nil {
				return wish.Wish{}, unanswered
			}
			more := talk
			more.Replies = append(more.Replies, wish.Reply{Field: gap.Field, Words: gap.Words, Answer: answer})
			if u, err = understand(more); !errors.As(err, new(usageError)) {
				talk = more
				break
			}
			fmt.Fprintln(d.stderr, document.Printable(err.Error()))
		}
	}
	return wish.Wish{}, err
}

func wishGapsText(gaps []wish.Gap) string {
	text := "nothing was begun, since this is missing or unclear:"
	for _, g := range gaps {
		switch g.Field {
		case wish.FieldRestriction:
			text += fmt.Sprintf("\n  %q rules out something unknown: take it out of the sentence, and give --diet, --allergen or --avoid", g.Words)
		case wish.FieldWords:
			text += fmt.Sprintf("\n  %q was not understood: give --dish %[1]q if it is the dish, or else take it out and give --diet, --allergen or --avoid", g.Words)
		}
		for _, f := range wishFlags {
			if f.field == g.Field {
				text += "\n  --" + f.name + ": " + g.Question["en"]
			}
		}
	}
	return text
}

func (d *missionDoor) amendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "amend [ID]", Short: "Change what was asked for, before the cooking starts",
		Long:    "Change what was asked for. The plan and its orders carry over if only the time or the\nbudget changes. A restriction can be added, and never taken back.",
		Example: `  cookwala mission amend --at 20:00 --budget "25 USD"`,
	}
	replies := registerWish(cmd)
	return d.onOne(cmd, 0, 0, func(ctx context.Context, path string, _ []string) error {
		talk, status := wish.Talk{Wish: new(wish.Wish), Replies: replies()}, api.MissionStatus{}
		if talk.Replies == nil {
			return usageErrorf("give a flag for what to change, such as --at or --servings")
		} else if _, err := d.call(ctx, http.MethodGet, path, nil, &status); err != nil {
			return err
		} else if status.Mission == nil || json.Unmarshal(status.Mission.Intent.Wish, talk.Wish) != nil {
			return errors.New("the hub's reply has no wish to change")
		}
		w, err := d.settle(ctx, talk, nil)
		if err != nil {
			return err
		}
		return d.tell(ctx, path+"/amend", map[string]any{"wish": w})
	})
}
