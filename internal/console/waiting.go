package console

import (
	"errors"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/inbox"
)

// waiting is all that wants a person's answer. It stays on the home page after its alert has been acknowledged.
type waiting struct {
	Runs     []*runSummary
	Missions []holder.Summary
	Orders   []buyer.Order
	requests
}

// requests are those of agents for Missions.
type requests struct {
	Requests  []inbox.MissionRequest
	MayAnswer bool
}

func (c *Console) requests(v *visit) (requests, error) {
	all, err := c.Hub.Inbox.Waiting()
	return requests{all, v.Role != access.Viewer}, err
}

// waiting leaves out what cannot be read, so that the home page still opens.
func (c *Console) waiting(v *visit) (w waiting) {
	w.Runs = slices.DeleteFunc(c.underWay(v), func(r *runSummary) bool { return r.State != execution.NeedsHuman })
	if !v.isAtHome(adults) {
		return w
	}
	missions, errMissions := c.Hub.Missions.List()
	orders, errOrders := c.Hub.Market.Orders(buyer.Asker{ID: v.ID})
	asked, errRequests := c.requests(v)
	if err := errors.Join(errMissions, errOrders, errRequests); err != nil {
		c.Hub.Log.Error("the home page may not show all that waits", "error", err)
	}
	w.Missions = slices.DeleteFunc(missions, func(m holder.Summary) bool { return !m.Asks })
	w.Orders = slices.DeleteFunc(orders, func(o buyer.Order) bool { return o.State != market.AwaitingApproval })
	w.requests = asked
	return w
}

func (c *Console) answerRequest(v *visit) error {
	switch v.PostFormValue("do") {
	case "approve":
		r, err := c.Hub.Inbox.Approve(v.Context(), v.Caller, v.PathValue("id"))
		if err != nil {
			return err
		}
		return v.goTo(missionsPage + "/" + r.Details.MissionID)
	case "decline":
		if _, err := c.Hub.Inbox.Decline(v.Context(), v.Caller, v.PathValue("id")); err != nil {
			return err
		}
		return v.goTo(missionsPage)
	}
	return errNotFound
}
