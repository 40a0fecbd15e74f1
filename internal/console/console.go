// Package console is the hub's door for people: pages rendered on the server,
// which work without scripts and are kept up to date by one small one.
//
// Each area has a Go file, templates, a style sheet and Arabic text under one
// name. docs/console.md says how to add a page.
package console

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/hub"
)

// Config is what the console shows: a hub, a rescue program, or both.
type Config struct {
	Hub    *app.Hub
	Gate   *access.Gate
	Rescue *app.Rescue
	// Node, a registry, is shown by itself, in place of those.
	Node *app.Node
	// Address is the one at which other devices reach the hub, if that is known.
	Address string
	// Executor reaches Hub as the holder of a token, for a production run's batches.
	Executor func(token string) (*client.Client, error)
}

// A Console is an http.Handler.
type Console struct {
	Config
	mux     *http.ServeMux
	pages   []page
	origins *http.CrossOriginProtection
	// admitted has the hash of each recipe that the workbench has seen pass admission.
	admitted sync.Map
	// replays counts the CookBench evenings that are being played.
	replays atomic.Int32
}

// A page is one method on one path.
type page struct {
	// pattern is as for http.ServeMux. A GET never changes anything.
	pattern string
	// who may ask for it; nil is anyone.
	who []access.Role
	// children lets in a child's token by its role. Elsewhere that counts as a viewer's.
	children bool
	// home is who in the household may, beside any of who. With it, a page needs
	// a token even on an open hub, and answers only on the home network.
	home []access.Member
	// orgs is who in a rescue program may, and takes the place of who.
	orgs  standing
	serve func(*visit) error
	// limit is that of a form in bytes, if not the usual one.
	limit int64
	// A stop passes every guard.
	isStop bool
}

// The audiences of pages. An agent's token opens none: these are a person's buttons.
var (
	viewers   = []access.Role{access.Viewer, access.Cook, access.Operator}
	cooks     = []access.Role{access.Cook, access.Operator}
	operators = []access.Role{access.Operator}
)

// New returns a console.
func New(config Config) *Console {
	c := &Console{Config: config, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection()}
	switch {
	case c.Node != nil:
		c.pages = c.nodePages()
	case c.rescueAlone():
		c.pages = c.hublessPages()
	default:
		c.pages = c.hubPages()
	}
	if c.Rescue != nil {
		c.pages = append(c.pages, c.rescuePages()...)
	}
	for _, p := range c.pages {
		c.mux.Handle(p.pattern, c.handler(p))
	}
	c.mux.HandleFunc("GET /static/{name}", serveStatic)
	c.mux.Handle("/", c.handler(page{serve: func(*visit) error { return errNotFound }}))
	return c
}

func (c *Console) hubPages() []page {
	return slices.Concat(
		c.homePages(),
		c.sessionPages(),
		c.pairingPages(),
		c.firstTokenPages(),
		c.operatorPages(),
		c.alertPages(),

		c.importPages(),

		c.kitchenPages(),
		c.mealPages(),
		c.guidedPages(),

		c.historyPages(),

		c.workbenchPages(),
		c.cookbenchPages(),
		c.agentbenchPages(),

		c.recipesPages(),
		c.structurePages(),
		c.followPages(),

		c.weekPages(),
		c.pantryPages(),
		c.householdPages(),
		c.missionPages(),
		c.taskPages(),
		c.autonomyPages(),
	)
}

// Handles reports whether a request is the console's. The root and unknown paths
// are only for a browser: a program gets the API's index or its problem.
func (c *Console) Handles(r *http.Request) bool {
	_, pattern := c.mux.Handler(r)
	return pattern != "/" && r.URL.Path != "/" || strings.Contains(r.Header.Get("Accept"), "text/html")
}

// policy allows nothing that does not come from this binary, and no inline script or style.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"manifest-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	c.mux.ServeHTTP(w, r)
}

func (c *Console) handler(p page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Request: r, w: w, console: c, locale: localeOf(r), status: http.StatusOK}
		err := c.guard(v, p)
		if err == nil {
			err = p.serve(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

const usualLimit = 256 << 10

// guard decides whether a request may reach its page, and reads its form.
func (c *Console) guard(v *visit, p page) error {
	if p.isStop {
		return nil
	}
	if c.Node != nil {
		return c.guardNode(v)
	}
	if v.inRescue() {
		return c.guardRescue(v, p)
	}
	if err := c.identify(v); err != nil {
		return err
	}
	switch {
	case c.origins.Check(v.Request) != nil:
		return &trouble{http.StatusForbidden, msg("Another site tried to use this hub. Nothing was done."), ""}
	case p.home != nil:
		if err := v.admitAtHome(p); err != nil {
			return err
		}
	case p.who == nil:
	case v.Role == "":
		return errSignIn
	case !slices.Contains(p.who, v.Role):
		return errNotAllowed
	case !p.children && !v.is(p.who):
		return errChild
	}
	return v.readForm(max(p.limit, usualLimit))
}

func (c *Console) identify(v *visit) error {
	caller := c.Gate.Identify(v.Context(), v.cookie(tokenCookie))
	// A site can point its own name at this machine, and is then its own origin.
	if caller == access.Local && !access.IsLoopback(v.Host) {
		return &trouble{http.StatusForbidden, msg("This hub answers only as localhost. Start it with --lan to use it from other devices."), ""}
	}
	if slices.Contains(viewers, caller.Role) {
		v.Caller = caller
	}
	return nil
}

// call makes a form safe to send twice, by the key that was put in it.
func (v *visit) call() hub.Call { return hub.Call{Caller: v.Caller, Key: v.FormValue("key")} }
