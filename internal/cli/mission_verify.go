package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/trust"
)

func (d *missionDoor) verifyCommand() *cobra.Command {
	var source keySource
	var printDocument bool
	cmd := d.calls(&cobra.Command{
		Use: "verify [FILE|ID]", Short: "Check a Mission's log; a file is checked offline", Args: cobra.MaximumNArgs(1),
		Long: `Check a Mission's log: its chain, who signed each event, and every rule.

A file is checked offline. Only the keys of --keys count, or without it those that
the data folder trusts for ledgers; the keys inside the file never do. A provider
whose id is a did:key needs none. For an id the log comes from the hub, and so do
the keys unless --keys is given. The exit code is 1 if the log fails.`,
		Example: "  cookwala mission verify dinner.json --keys did:key:z6Mk…\n  cookwala mission verify dinner.json --keys hub.json --document",
	}, func(ctx context.Context, args []string) error {
		name, log, keys, err := d.logToVerify(ctx, append(args, "")[0], &source)
		if err != nil {
			return err
		}
		report := mission.Verify(log, keys)
		switch text := missionReportText(name, log, report); {
		case !printDocument:
			err = d.print(report, text)
		case report.OK && report.Mission == nil:
			fmt.Fprint(d.stderr, text)
			return errors.New("--document: the Mission cannot be rebuilt without its payloads")
		case report.OK:
			fmt.Fprint(d.stderr, text)
			err = d.printJSON(report.Mission)
		default:
			fmt.Fprint(d.stderr, text)
		}
		if err == nil && !report.OK {
			return errRefused
		}
		return err
	})
	source.register(cmd)
	cmd.Flags().BoolVar(&printDocument, "document", false, "print the Mission as rebuilt from the log, and the verdict on standard error")
	return cmd
}

// logToVerify takes arg for an id only if it looks like one, and no file has that name.
func (d *missionDoor) logToVerify(ctx context.Context, arg string, source *keySource) (name string, log *ledger.Bundle, keys trust.Keyring, err error) {
	if _, missing := os.Stat(arg); arg != "" && (missing == nil || !isMissionID(arg) || strings.ContainsAny(arg, `./\`)) {
		if _, log, err = d.openLedger(arg); err == nil {
			keys, err = d.believedKeys(source, trust.ForLedgers)
		}
		return arg, log, keys, err
	}
	if arg == "" {
		if arg, err = d.onlyOpen(ctx); err != nil {
			return "", nil, nil, err
		}
	}
	reply, err := d.call(ctx, http.MethodGet, "/"+url.PathEscape(arg)+"/log", nil, new(ledger.Bundle))
	if err != nil {
		return "", nil, nil, err
	} else if log, err = ledger.Decode(reply); err != nil {
		return "", nil, nil, err
	}
	if source.keys != nil {
		keys, err = d.openKeyring(source.keys)
	} else {
		keys, err = d.keysOfHub(ctx)
	}
	return arg, log, keys, err
}

// keysOfHub are the hub's own, and those of the providers that it has now.
func (d *missionDoor) keysOfHub(ctx context.Context) (trust.Keyring, error) {
	var own api.HubCredentials
	var providers []holder.Provider
	if _, err := d.call(ctx, http.MethodGet, "/credentials", nil, &own); err != nil {
		return nil, err
	} else if _, err := d.call(ctx, http.MethodGet, "/providers", nil, &providers); err != nil {
		return nil, err
	}
	key, err := trust.ParseDIDKey(own.Hub)
	if err != nil {
		return nil, fmt.Errorf("the hub's id, %s, does not spell its key; give that with --keys", own.Hub)
	}
	keys := trust.Keyring{key}
	for _, p := range providers {
		keys = append(keys, p.Keys...)
	}
	d.warnf("the keys are those that the hub names; give --keys to check it against your own copy")
	return keys, nil
}

func missionReportText(name string, log *ledger.Bundle, r mission.Report) string {
	v := ledgerVerdict{Result: r.Result}
	if r.UnknownKey != "" {
		v.Remedy = howToTrust(log, r.UnknownKey)
	}
	lines := v.findings()
	if r.OK {
		lines = append(lines, "state: "+string(r.State))
		for _, signer := range r.Signers {
			lines = append(lines, "also signed by "+signer)
		}
		if r.Mission != nil {
			lines = append(lines, "every event keeps to the rules: roles, tokens, budgets, requirements and decision rights")
		} else {
			lines = append(lines, "checked: the chain, who signed each event, and the order of states",
				"NOT checked, for lack of payloads: roles, tokens, budgets, requirements, decision rights and what anyone said")
		}
	}
	text := fmt.Sprintf("%s: %s\n", document.Printable(name), r.Reason)
	for _, line := range lines {
		text += "  " + document.Printable(line) + "\n"
	}
	return text
}
