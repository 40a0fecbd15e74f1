package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// A flaw is one way in which an execution's record can fall short.
type flaw struct {
	check        string
	level        Level
	what, remedy string
}

var (
	unverified = &flaw{"ledgers", Failure, "ledgers that do not verify", restoreRemedy}
	strangeKey = &flaw{"ledgers", Failure, "ledgers signed by a key that is not the hub's",
		keyRemedy + "; or, if the hub had that key before, run 'cookwala key trust --for ledgers' on it"}
	earlierKey = &flaw{"ledgers", Warning, "ledgers signed by a key on the trust list, not by the hub's",
		"nothing, if the hub had that key before; otherwise " + restoreRemedy}
	strangeWitness = &flaw{"witness", Warning, "ledgers whose witness is not trusted",
		"if it is your witness, run 'cookwala key trust --for ledgers' on its key"}
	disagrees  = &flaw{"statuses", Failure, "executions that disagree with their ledgers", restoreRemedy}
	unfinished = &flaw{"runs", Warning, "runs left unfinished",
		"start the hub, which ends them with the heat off; check the food before using it"}

	flaws = []*flaw{unverified, strangeKey, earlierKey, strangeWitness, disagrees, unfinished}
)

// A verdict has the flaws of one execution, each with its particulars.
type verdict map[*flaw]string

// A tally is of one flaw. It keeps a few examples, so its size is bounded.
type tally struct {
	count    int
	examples []string
}

func (t tally) with(id, detail string) tally {
	if t.count++; t.count <= 3 {
		t.examples = append(t.examples, fmt.Sprintf("%.140q: %s", id, detail))
	}
	return t
}

// records goes through the executions a page at a time. Each is read in a short
// transaction, since a long one would make a running hub's log grow.
func (x *exam) records(ctx context.Context, view *store.View) error {
	const page = 200
	total, tallies := 0, map[*flaw]tally{}
	for after := ""; ; {
		ids, err := view.ExecutionIDs(ctx, after, page)
		if err != nil {
			return err
		}
		if ids == nil {
			x.sumUp(total, tallies)
			return nil
		}
		verdicts, err := x.judgeAll(ctx, view, ids)
		if err != nil {
			return err
		}
		for i, v := range verdicts {
			for f, detail := range v {
				tallies[f] = tallies[f].with(ids[i], detail)
			}
		}
		total, after = total+len(ids), ids[len(ids)-1]
	}
}

func (x *exam) judgeAll(ctx context.Context, view *store.View, ids []string) ([]verdict, error) {
	keys := slices.Concat(x.hubKey, x.trusted.For(trust.ForLedgers))
	verdicts := make([]verdict, len(ids))
	var group errgroup.Group
	if group.SetLimit(runtime.GOMAXPROCS(0)); x.HubRunning {
		group.SetLimit(1) // the other cores are the kitchen's
	}
	for i, id := range ids {
		group.Go(func() error {
			e, bundle, err := view.Record(ctx, id)
			if err == nil {
				verdicts[i] = x.judge(e, bundle, keys)
			}
			return err
		})
	}
	return verdicts, group.Wait()
}

func (x *exam) judge(e *hub.Execution, bundle *ledger.Bundle, keys trust.Keyring) verdict {
	switch {
	case e == nil:
		return verdict{disagrees: "it has a ledger and no status"}
	case bundle == nil:
		return verdict{unverified: "it has no events"}
	}
	v := verdict{}
	if !e.State.Final() {
		v[unfinished] = string(e.State)
	}
	result := bundle.Verify(keys)
	if why, witness := strings.CutPrefix(string(result.Reason), "witness_"); witness &&
		slices.Contains([]trust.Reason{trust.UnknownKey, trust.KeyRevoked, trust.KeyNotValid}, trust.Reason(why)) {
		v[strangeWitness] = cmp.Or(result.UnknownKey, result.Detail)
		result = bundle.VerifySequencer(keys)
	}
	switch {
	case result.UnknownKey != "":
		v[strangeKey] = result.UnknownKey
		return v
	case !result.OK:
		v[unverified] = result.Detail
		return v
	case x.hubKey == nil || result.Sequencer != x.hubKey[0].Owner():
		v[earlierKey] = result.Sequencer
	}
	if how := disagreement(e, bundle, result); how != "" {
		v[disagrees] = how
	}
	return v
}

// disagreement says how what the hub serves differs from a ledger that has verified, if it does.
func disagreement(e *hub.Execution, bundle *ledger.Bundle, l ledger.Result) string {
	status, err := e.Decode()
	switch state := lastState(bundle); {
	case l.Log != e.ID:
		return fmt.Sprintf("its ledger is that of %.140q", l.Log)
	case e.Seq != l.Events-1:
		return fmt.Sprintf("its seq is %d, and its ledger ends at %d", e.Seq, l.Events-1)
	case e.Head != l.Head:
		return "its head is not the hash of its ledger's last event"
	case state != "" && state != e.State || e.State.Final() != l.Closed:
		return fmt.Sprintf("its state is %.40s, and its ledger ends in another", e.State)
	case err != nil:
		return "its status cannot be read"
	case status.ID != e.ID || status.State != e.State || status.Seq != e.Seq:
		return fmt.Sprintf("its status shows %.140q as %.40s at seq %d", status.ID, status.State, status.Seq)
	case l.Closed && l.Checkpointed != l.Events:
		return "its closing checkpoint is missing"
	case e.State != execution.Refused && e.Log == nil:
		return "its log is missing"
	}
	return ""
}

// lastState is the state in a ledger's last payload, or "" if that has been erased.
func lastState(bundle *ledger.Bundle) execution.State {
	last := len(bundle.Events) - 1
	holder, keptApart := bundle.Payloads[strconv.Itoa(last)]
	if !keptApart {
		holder = bundle.Events[last]
	}
	var v struct {
		Payload struct {
			State execution.State `json:"state"`
		} `json:"payload"`
	}
	if json.Unmarshal(holder, &v) != nil {
		return ""
	}
	return v.Payload.State
}

func (x *exam) sumUp(total int, tallies map[*flaw]tally) {
	switch {
	case exists(filepath.Join(x.dir, datadir.HubKey)):
	case total > 0:
		x.find("key", Failure, keyRemedy, "%s is missing, and the folder has records that it signed", datadir.HubKey)
	default:
		x.pass("key", "there is none yet; a hub makes it when it first starts")
	}
	if x.HubRunning && tallies[unfinished].count == 1 { // it is being cooked
		delete(tallies, unfinished)
	}
	for _, f := range flaws {
		if t := tallies[f]; t.count > 0 {
			x.find(f.check, f.level, f.remedy, "%s: %d of %d, such as %s", f.what, t.count, total, strings.Join(t.examples, "; "))
		}
	}
	verified := total - tallies[unverified].count - tallies[strangeKey].count
	if verified == total && tallies[earlierKey].count == 0 {
		x.pass("ledgers", "ledgers that verify against the hub's key: all %d", total)
	}
	if tallies[disagrees].count == 0 {
		x.pass("statuses", "executions that agree with their ledgers: %d of %d", verified, total)
	}
	if tallies[unfinished].count == 0 {
		x.pass("runs", "no run was left unfinished")
	}
}
