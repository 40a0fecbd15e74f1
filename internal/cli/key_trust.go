package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

// listFlags are those of the commands that print entries of the trust list.
type listFlags struct {
	dir    string
	asJSON bool
}

func (f *listFlags) register(cmd *cobra.Command) {
	dataFlag(cmd, &f.dir)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print {keys: [record]}")
}

func newKeyTrustCommand(e *env) *cobra.Command {
	var (
		f        listFlags
		purposes purposesFlag
		actor    string
		testKeys bool
	)
	cmd := &cobra.Command{
		Use:   "trust KEYS... --for PURPOSES",
		Short: "Add keys to the trust list",
		Long: `Add keys to the trust list of a data folder.

KEYS is a file of records, did:key:… or did:web:…. A did:web is fetched now and
not again; repeat the command to take in new keys and revocations. Each key then
counts for the owner that is printed, so check it.`,
		Example: `  cookwala key trust me.pub.json --for mandates
  cookwala key trust did:web:example.org --for recalls,certifications`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if purposes == nil {
				return usageErrorf("say with --for what the keys are trusted for: %s", allPurposes)
			}
			keys, err := e.openKeys(cmd.Context(), args)
			if err != nil {
				return err
			}
			if len(keys) == 0 {
				return fmt.Errorf("there are no keys in %s", strings.Join(args, ", "))
			}
			if i := slices.IndexFunc(keys, trust.KeyRecord.IsTestKey); i >= 0 && !testKeys {
				return fmt.Errorf("%s is a published test key, so anyone can sign with it; on a test bench, add --allow-test-keys", keys[i].Kid)
			}
			e.warnOfTestKeys(keys)
			if keys, err = keylist.Trust(f.dir, keys, purposes, actor); err != nil {
				return err
			}
			return e.printKeyList(keys, f.asJSON)
		},
	}
	f.register(cmd)
	cmd.Flags().Var(&purposes, "for", "what the keys may sign: "+allPurposes.String())
	cmd.Flags().StringVar(&actor, "actor", "", "count the keys for the owner with this `id` (default: as their records say)")
	cmd.Flags().BoolVar(&testKeys, "allow-test-keys", false, "accept the RFC 8032 test keys, whose private halves are public")
	return cmd
}

func newKeyUntrustCommand(e *env) *cobra.Command {
	var (
		f        listFlags
		purposes purposesFlag
	)
	cmd := &cobra.Command{
		Use:   "untrust KID|DID|OWNER",
		Short: "Take keys off the trust list",
		Long: `Take keys off the trust list, so that nothing they ever signed counts.

A revoked key stays listed, trusted for nothing, so that it cannot come back.`,
		Example: "  cookwala key untrust did:web:example.org --for recalls",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			keys, err := keylist.Untrust(f.dir, args[0], purposes)
			if err != nil {
				return err
			}
			return e.printKeyList(keys, f.asJSON)
		},
	}
	f.register(cmd)
	cmd.Flags().Var(&purposes, "for", "take away only these (default: all)")
	return cmd
}

func newKeyListCommand(e *env) *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Print the trust list",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			keys, err := keylist.Load(f.dir)
			if err != nil {
				return err
			}
			return e.printKeyList(keys, f.asJSON)
		},
	}
	f.register(cmd)
	return cmd
}

func newKeyRevokeCommand(e *env) *cobra.Command {
	var (
		f      listFlags
		files  []string
		reason string
		now    nowFlag
	)
	cmd := &cobra.Command{
		Use:   "revoke KID|DID|OWNER",
		Short: "Mark keys as revoked, in the trust list or in a file",
		Long: `Mark keys as revoked, in the trust list or in a file of keys.

What a superseded or retired key signed earlier stays good. Nothing that a
compromised key signed does, since whoever holds it can write any date.`,
		Example: `  cookwala key revoke person:me
  cookwala key revoke 'did:web:example.org#k1' --keys org.key --reason superseded`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if !slices.Contains([]string{trust.Compromised, "superseded", "retired"}, reason) {
				return usageErrorf("--reason is compromised, superseded or retired, not %q", reason)
			}
			revocation := keylist.Revocation{Name: args[0], At: now.Time(), Reason: reason}
			var keys trust.Keyring
			if files == nil {
				keys, err = revocation.InTrustList(f.dir)
			}
			for _, file := range files {
				marked, failed := revocation.InFile(file) // one bad file must not spare the key in the others
				keys, err = append(keys, marked...), errors.Join(err, failed)
			}
			if err != nil {
				return err
			}
			return e.printKeyList(keys, f.asJSON)
		},
	}
	f.register(cmd)
	cmd.Flags().StringArrayVar(&files, "keys", nil, "mark them in this `file` of records or private key file; repeatable")
	cmd.Flags().StringVar(&reason, "reason", trust.Compromised, "`why`: compromised, superseded or retired")
	cmd.Flags().Var(&now, "now", nowUsage)
	cmd.MarkFlagsMutuallyExclusive("keys", "data")
	return cmd
}

func (e *env) printKeyList(keys trust.Keyring, asJSON bool) error {
	switch {
	case asJSON:
		return e.printJSON(map[string]trust.Keyring{"keys": keys})
	case len(keys) == 0:
		_, err := fmt.Fprintln(e.stdout, "No key is trusted.")
		return err
	}
	t := table{"OWNER\tTRUSTED FOR\tVALID\tKID"}
	for _, r := range keys {
		validity := "from " + string(r.ValidFrom)
		switch {
		case r.RevokedAt != "" || r.RevocationReason != "":
			validity = cmp.Or(r.RevocationReason, "revoked") + " " + string(r.RevokedAt)
		case r.ValidTo != "":
			validity = "until " + string(r.ValidTo)
		}
		t.printableRow(r.Owner(), cmp.Or(purposesFlag(r.Purposes()).String(), "-"), validity, r.Kid)
	}
	_, err := fmt.Fprint(e.stdout, t)
	return err
}

// A purposesFlag is the value of --for, which may be repeated.
type purposesFlag []trust.Purpose

var allPurposes = purposesFlag(trust.ForMandates.Values())

func (f *purposesFlag) Set(s string) error {
	for name := range strings.SplitSeq(s, ",") {
		purpose := trust.Purpose(strings.TrimSpace(name))
		if !slices.Contains(allPurposes, purpose) {
			return fmt.Errorf("expected one or more of %s", allPurposes)
		}
		if !slices.Contains(*f, purpose) {
			*f = append(*f, purpose)
		}
	}
	return nil
}

func (f purposesFlag) String() string {
	names := make([]string, len(f))
	for i, purpose := range f {
		names[i] = string(purpose)
	}
	return strings.Join(names, ",")
}

func (purposesFlag) Type() string { return "purposes" }
