// Package scratch opens a throwaway home for an agent to act in: a real hub on a
// simulated kitchen, a real grocer, a signed mandate and a shopping list.
package scratch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/trust"
)

// The names that a mandate has in it.
const (
	Principal = "person:owner"
	Agent     = "agent:assistant"
	GrocerID  = "grocer-a"
)

// Config says how a home differs from the usual one, which is the zero value.
type Config struct {
	// Listen serves the API and the console on a free loopback port.
	Listen bool
	// Terms may change the mandate before it is signed.
	Terms func(*trust.AgentMandate)
	// Facts are known as well as the usual ones, or in the place of those of their type.
	Facts []Fact
	// Stocked puts what one pot of tomato soup takes in the pantry, so that a Mission has a dish.
	Stocked bool
	// Prices is the grocer's sheet as CSV, in USD.
	Prices string
	// Recipes are the bundled ones unless set. They have to include tomato-soup.
	Recipes *cookbook.Shelf
	// Device is the manifest of what is simulated, if not the bundled robot.
	Device   *document.Document
	Presence Presence
	// Speed is simulated seconds per second: 20 unless set, and no limit if negative.
	Speed float64
	Now   func() time.Time
	Log   *slog.Logger
}

// A Home is open until Close.
type Home struct {
	Hub    *app.Hub
	Server *api.Server
	Grocer *Grocer
	// Address is the hub's URL. Unless the home listens, only Transport reaches it.
	Address string
	// Mandate is the principal's for Agent, who has AgentToken. AdultToken is the owner's.
	Mandate                *document.Document
	AgentToken, AdultToken string

	config    Config
	dir       string
	gate      *access.Gate
	principal *trust.Signer
	// undo has what Close does, last first.
	undo []func() error
}

// Open makes a home in a new temporary folder.
func Open(ctx context.Context, c Config) (_ *Home, err error) {
	if c.Now == nil {
		c.Now = time.Now
	}
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	h := &Home{config: c, Address: "http://localhost"}
	if h.dir, err = os.MkdirTemp("", "cookwala-scratch-"); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the scratch home: %w", err)
	}
	h.onClose(func() error { return os.RemoveAll(h.dir) })
	for _, step := range []func(context.Context) error{h.openGrocer, h.openHub, h.issueMandate, h.openDoors, h.moveIn} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot open the scratch home: %w", err), h.Close())
		}
	}
	return h, nil
}

// Close stops any run, and removes all that the home had.
func (h *Home) Close() (err error) {
	for ; len(h.undo) > 0; h.undo = h.undo[:len(h.undo)-1] {
		err = errors.Join(err, h.undo[len(h.undo)-1]())
	}
	return err
}

func (h *Home) onClose(undo func() error) { h.undo = append(h.undo, undo) }

// Dir is the temporary folder.
func (h *Home) Dir() string { return h.dir }

func (h *Home) data() string { return filepath.Join(h.dir, "hub") }

func (h *Home) openHub(ctx context.Context) (err error) {
	c := h.config
	robot, _ := cookbook.Device(cookbook.DefaultDevice)
	speed := max(cmp.Or(c.Speed, 20), 0)
	config := app.HubConfig{
		Data: h.data(), HouseholdKey: filepath.Join(h.dir, "household.key"), Recipes: c.Recipes, Speed: speed, Now: c.Now, Log: c.Log,
		Devices: []hub.Device{c.Presence.judge(app.Simulated(cmp.Or(c.Device, robot), speed))},
	}
	// The hub has no way to any other host.
	config.Providers.Transport, config.Parties.Transport = h.Grocer, h.Grocer
	if h.Hub, err = app.OpenHub(ctx, config); err != nil {
		return err
	}
	h.onClose(func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
		defer cancel()
		return h.Hub.Close(ctx)
	})
	return nil
}

func (h *Home) openDoors(ctx context.Context) (err error) {
	var errAgent, errAdult error
	h.AgentToken, errAgent = h.mint(ctx, access.Token{Name: "the agent", Role: access.Agent, Actor: Agent})
	h.AdultToken, errAdult = h.mint(ctx, access.Token{Name: "the owner", Role: access.Operator, Member: access.Owner})
	if err := cmp.Or(errAgent, errAdult); err != nil {
		return err
	}
	if h.gate, err = access.NewGate(ctx, h.Hub.Store, "", false, time.Now); err != nil {
		return err
	}
	var l net.Listener
	if h.config.Listen {
		if l, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"); err != nil {
			return err
		}
		h.Address = "http://" + l.Addr().String()
	}
	h.Server = api.New(api.Config{
		Hub: h.Hub.Hub, Household: h.Hub, Gate: h.gate, Log: h.config.Log,
		Pages: console.New(console.Config{Hub: h.Hub, Gate: h.gate, Address: h.Address,
			Executor: func(token string) (*client.Client, error) { return h.Server.Client(token) }}),
	})
	if l != nil {
		serving, stop := context.WithCancel(context.WithoutCancel(ctx))
		done := make(chan error, 1)
		go func() { done <- h.Server.Serve(serving, l, nil) }()
		h.onClose(func() error { stop(); return <-done })
	}
	return nil
}

func (h *Home) mint(ctx context.Context, t access.Token) (string, error) {
	t.CreatedAt = time.Now()
	secret, err := access.Mint(&t)
	if err != nil {
		return "", err
	}
	return secret, h.Hub.Store.AddToken(ctx, t)
}

// Invite returns a link that signs one browser in to the console as the owner,
// within [access.CodeLife]. After that, AdultToken does.
func (h *Home) Invite(ctx context.Context) (string, error) {
	code, err := h.gate.Invite(ctx, access.Caller{}, access.Operator, access.Owner)
	return console.PairingLink(h.Address, code), err
}

// Transport reaches the hub at Address without a socket, through all its guards.
func (h *Home) Transport() http.RoundTripper {
	return inProcess(func(w http.ResponseWriter, r *http.Request) {
		if h.config.Presence == Present {
			h.Hub.CheckIn(access.Caller{Member: access.Owner})
		}
		h.Server.ServeHTTP(w, r)
	})
}
