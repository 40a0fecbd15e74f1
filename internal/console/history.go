package console

import (
	"strconv"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func (c *Console) historyPages() []page {
	return []page{
		{pattern: "GET /history", who: viewers, serve: c.history},
		{pattern: "GET /kitchen/runs/{id}/log", who: viewers, serve: c.downloadLog},
		{pattern: "GET /kitchen/runs/{id}/ledger", who: viewers, serve: c.downloadLedger},
	}
}

func (c *Console) history(v *visit) error {
	type row struct {
		*runSummary
		At time.Time
	}
	var view struct {
		Runs   []row
		Next   int64
		Guided guidedHistory
	}
	cursor, _ := strconv.ParseInt(v.FormValue("before"), 10, 64) // anything else is the first page
	runs, next, err := c.Hub.Executions(v.Context(), "", cursor, 25)
	if err != nil {
		return err
	}
	for _, run := range runs {
		status, err := run.Decode()
		if err != nil {
			return err
		}
		at, _ := status.CreatedAt.Value() // the hub wrote it
		view.Runs = append(view.Runs, row{c.summarise(v, &status), at})
	}
	view.Next = next
	if view.Guided, err = c.guidedHistory(v); err != nil {
		return err
	}
	return v.show("history", v.T("History"), view)
}

// verifies checks a run's ledger and log against the hub's key, each time it is shown.
func (c *Console) verifies(v *visit, id string) bool {
	bundle, err := c.Hub.Ledger(v.Context(), id)
	return err == nil && bundle.Log != nil && bundle.VerifySequencer(trust.Keyring{c.Hub.Sequencer.Signer.Record()}).OK
}

func (c *Console) downloadLog(v *visit) error {
	log, err := c.Hub.ExecutionLog(v.Context(), v.PathValue("id"))
	if err != nil {
		return err
	}
	return v.downloadJSON(v.PathValue("id")+".log.json", document.Raw(log))
}

func (c *Console) downloadLedger(v *visit) error {
	bundle, err := c.Hub.Ledger(v.Context(), v.PathValue("id"))
	if err != nil {
		return err
	}
	return v.downloadJSON(v.PathValue("id")+".ledger.json", bundle)
}

func (v *visit) downloadJSON(name string, value any) error {
	data, err := document.Marshal(value)
	if err != nil {
		return err
	}
	return v.download(name, "application/json", data)
}
