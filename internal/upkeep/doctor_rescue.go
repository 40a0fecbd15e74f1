package upkeep

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/audit"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// rescue checks a food rescue program, if the folder has one.
func (x *exam) rescue(ctx context.Context) {
	const check = "rescue"
	view := x.soundDatabase(ctx, check, datadir.Rescue, "no records and no organizations")
	if view == nil {
		return
	}
	defer view.Close()
	records := view.Rescue()
	err := records.Read(ctx, func(ctx context.Context) error {
		return cmp.Or(x.rescueRecords(ctx, records), x.auditLedger(ctx, records), x.webhooks(ctx, records))
	})
	if err != nil {
		x.find(check, Failure, restoreRemedy, "the records cannot be read: %v", err)
	}
}

// rescueRecords looks for each document's hash in the audit log.
func (x *exam) rescueRecords(ctx context.Context, records store.RescueRecords) error {
	const check = "records"
	logged := map[string]bool{}
	for e, err := range audit.Entries(ctx, records, 0) {
		if err != nil {
			return err
		}
		logged[e.Hash] = true
	}
	total, altered := 0, tally{}
	for _, kind := range []string{
		humanitarian.KindOffer, humanitarian.KindClaim, humanitarian.KindHandover, humanitarian.KindDistribution, rescue.KindRecall, rescue.KindCorrection,
	} {
		for r, err := range records.Records(ctx, rescue.Query{Kind: kind, WithVoid: true}) {
			if err != nil {
				return err
			}
			total++
			if hash, err := r.Hash(); err != nil || !logged[hash] {
				altered = altered.with(r.ID, strings.ToLower(kind))
			}
		}
	}
	if altered.count > 0 {
		x.find(check, Failure, restoreRemedy, "rescue records that are not as the audit log has them: %d of %d, such as %s", altered.count, total, strings.Join(altered.examples, "; "))
	} else {
		x.pass(check, "rescue records that are as the audit log has them: all %d", total)
	}
	return nil
}

func (x *exam) auditLedger(ctx context.Context, records store.RescueRecords) error {
	const (
		check  = "audit"
		remedy = "put " + datadir.RescueKey + " back from a backup; without one, the next command makes a new key and starts a new ledger"
	)
	path := filepath.Join(x.dir, datadir.RescueKey)
	if !exists(path) {
		x.find(check, Warning, remedy, "%s is missing, so the audit ledger was not checked", datadir.RescueKey)
		return nil
	}
	signer, err := trust.ReadSigner(path)
	if err != nil {
		x.find(check, Failure, remedy, "%v", err)
		return nil //nolint:nilerr // it is a finding
	}
	seals, err := records.Seals(ctx, audit.LogOf(signer.Record()))
	if err != nil {
		return err
	}
	b, sealed := audit.BundleOf(seals), 0
	if result := b.VerifySequencer(trust.Keyring{signer.Record()}); !result.OK {
		x.find(check, Failure, restoreRemedy, "the audit ledger does not verify: %s", result.Detail)
	} else if err := audit.Match(b, audit.Entries(ctx, records, 0), func(rescue.AuditEntry) { sealed++ }); err != nil {
		x.find(check, Failure, restoreRemedy, "the audit log is not as it was signed: %v", err)
	} else {
		x.pass(check, "entries of the audit log that are signed, and unchanged since: %d", sealed)
	}
	return nil
}

func (x *exam) webhooks(ctx context.Context, records store.RescueRecords) error {
	hooks, err := records.Webhooks(ctx)
	for _, h := range hooks {
		if h.Failure != "" {
			x.find("webhooks", Warning, "mend the receiver, or run: cookwala rescue webhook remove "+h.ID, "%s is failing: %s", h.ID, h.Failure)
		}
	}
	return err
}
