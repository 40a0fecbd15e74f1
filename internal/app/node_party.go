package app

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	"github.com/cookwala/cookwala/internal/mission/provider/grocer"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// OpenParty has the node serve Missions. It fills in the parts of c that are the node's.
func (n *Node) OpenParty(ctx context.Context, c provider.Config) (err error) {
	c.Store, c.Signer, c.Keys, c.Now, c.Log = n.Store, n.Signer, n.Keys, n.Now, n.Log
	if n.Party, err = provider.Open(ctx, c); err != nil {
		return err
	}
	n.jobs["party-sweep"] = func(ctx context.Context) {
		every(ctx, time.Minute, func() {
			if err := n.Party.Sweep(ctx); err != nil && ctx.Err() == nil {
				n.Log.Error("old records could not be erased, or simulated deliveries made", "error", err)
			}
		})
	}
	return nil
}

// Grocer opens the node's shop, and returns its role.
func (n *Node) Grocer(ctx context.Context, c shop.Config, simulate bool) (provider.Role, error) {
	if err := n.OpenShop(ctx, c); err != nil {
		return nil, err
	}
	return &grocer.Grocer{Shop: n.Shop, Store: n.Store, Now: n.Now, Simulate: simulate}, nil
}

// Courier returns c with the parts that are the node's.
func (n *Node) Courier(c courier.Courier) provider.Role {
	c.Store, c.Signer, c.Now = n.Store, n.Signer, n.Now
	return &c
}

// PhysicsEstimator returns the role of one that keeps nothing.
func PhysicsEstimator() provider.Role {
	return &provider.Estimator{Topics: estimate.Topics, Assess: func(_ []provider.Lesson, v *wire.EstimateView) (mission.Assessment, error) {
		return estimate.Physics(v)
	}}
}

// HistoryEstimator returns the role of one that starts from some runs, and learns from each Mission that closes.
func (n *Node) HistoryEstimator(given []estimate.Past) provider.Role {
	return &provider.Estimator{Topics: estimate.Topics, Memory: n.Store, Assess: func(learned []provider.Lesson, v *wire.EstimateView) (mission.Assessment, error) {
		past := slices.Clip(given)
		for _, l := range learned {
			past = append(past, estimate.Past{Topic: l.Topic, Steps: l.Steps, Actual: l.Actual})
		}
		return estimate.History(past, v)
	}}
}
