package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

type ledgerVerdicts struct {
	OK bool `json:"ok"`
	// Reason is a fork, or else the first file's that failed.
	Reason  trust.Reason    `json:"reason"`
	Ledgers []ledgerVerdict `json:"ledgers"`
	Forks   []ledger.Fork   `json:"forks"`
}

type ledgerVerdict struct {
	File string `json:"file"`
	ledger.Result
	Remedy string `json:"remedy,omitzero"`
}

func newLedgerVerifyCommand(e *env) *cobra.Command {
	var keys keySource
	var witnessed, asJSON bool
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check ledgers offline",
		Long: `Check ledgers offline.

It checks the chain of events, every signature, the checkpoints, the payloads
that are kept apart and the execution log, and says what a witness vouches for.
Copies of one log are compared, to see whether its sequencer signed two histories.

Only the keys of --keys count, or without it those that the data folder trusts
for ledgers. The keys inside a ledger never do.`,
		Example: `  cookwala ledger verify run.json --keys hub.json
  cookwala ledger verify --witnessed mine.json yours.json --keys hub.json --keys witness.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			keyring, err := e.believedKeys(&keys, trust.ForLedgers)
			if err != nil {
				return err
			}
			verdicts := e.verifyLedgers(args, keyring, witnessed)
			if asJSON {
				err = e.printJSON(verdicts)
			} else {
				_, err = io.WriteString(e.stdout, verdicts.String())
			}
			if err == nil && !verdicts.OK {
				return errRefused
			}
			return err
		},
	}
	keys.register(cmd)
	cmd.Flags().BoolVar(&witnessed, "witnessed", false, "fail unless an independent witness vouches for every event")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {ok, reason, ledgers, forks}")
	return cmd
}

func (e *env) verifyLedgers(files []string, keys trust.Keyring, witnessed bool) ledgerVerdicts {
	all := ledgerVerdicts{Reason: trust.OK}
	var bundles []*ledger.Bundle
	for _, file := range files {
		v := ledgerVerdict{File: validUTF8(file)}
		if _, b, err := e.openLedger(file); err != nil {
			v.Reason, v.Detail = "unreadable", err.Error()
		} else {
			bundles = append(bundles, b)
			v.judge(b, keys, witnessed)
		}
		all.Ledgers = append(all.Ledgers, v)
	}
	if all.Forks = ledger.Forks(keys, bundles...); all.Forks != nil {
		all.Reason = ledger.ForkDetected
	} else if i := slices.IndexFunc(all.Ledgers, func(v ledgerVerdict) bool { return !v.OK }); i >= 0 {
		all.Reason = all.Ledgers[i].Reason
	}
	all.OK = all.Reason == trust.OK
	return all
}

func (v *ledgerVerdict) judge(b *ledger.Bundle, keys trust.Keyring, witnessed bool) {
	v.Result = b.Verify(keys)
	switch {
	case v.UnknownKey != "":
		v.Remedy = howToTrust(b, v.UnknownKey)
	case v.OK && v.Events == 0:
		// An empty chain is sound, but it is also what is left of any log once emptied.
		v.OK, v.Reason, v.Detail = false, "no_events", "there is nothing here that anyone signed"
	case witnessed:
		v.Result = v.RequireWitness(v.Events)
	}
}

func (all ledgerVerdicts) String() string {
	var text strings.Builder
	for _, v := range all.Ledgers {
		fmt.Fprintf(&text, "%s: %s\n", document.Printable(v.File), v.Reason)
		for _, line := range v.findings() {
			fmt.Fprintf(&text, "  %s\n", document.Printable(line))
		}
	}
	for _, f := range all.Forks {
		fmt.Fprintf(&text, "%s: %s signed different histories of %s, at event %d\n  %s\n", ledger.ForkDetected,
			document.Printable(f.Sequencer), document.Printable(f.Log), f.Seq, printableLines(strings.Join(f.Hashes, "\n  ")))
	}
	return text.String()
}

func (v ledgerVerdict) findings() []string {
	if !v.OK {
		return slices.Concat([]string{v.Detail}, strings.FieldsFunc(v.Remedy, func(r rune) bool { return r == '\n' }))
	}
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	say("log %s, signed by %s, events 0 to %d", v.Log, v.Sequencer, v.Events-1)
	say("head %s", v.Head)
	if !v.Closed {
		say("the log is not closed: there may be later events that this copy lacks")
	}
	switch witnesses := strings.Join(v.Witnesses, ", "); {
	case v.Witnessed == v.Events:
		say("witnessed to the end by %s", witnesses)
	case v.Witnessed > 0:
		say("witnessed by %s up to event %d only: the sequencer could have rewritten the rest", witnesses, v.Witnessed-1)
	case v.Checkpointed > 0:
		say("no independent witness: the checkpoint of event %d is sound, but the sequencer could have rewritten the log", v.Checkpointed-1)
	default:
		say("no checkpoint and no independent witness: the sequencer could have rewritten the log")
	}
	if v.Erased > 0 {
		say("payloads erased or withheld: %d", v.Erased)
	}
	switch v.ExecutionLog {
	case ledger.LogNamed:
		say("the execution log is the one that the closing event names")
	case ledger.LogSigned:
		say("the execution log is the sequencer's, but without the closing payload nothing ties it to these events")
	}
	return lines
}
