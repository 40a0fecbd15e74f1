package console_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// A site is a whole hub with its console, and a client that keeps cookies and runs no scripts.
type site struct {
	*testing.T
	hubConfig app.HubConfig
	// secret, if set, is an operator's token, which ends the hub's openness.
	secret string

	hub    *app.Hub
	url    string
	client *http.Client
	// ahead is how far the hub's clock has been moved on, and down makes it drop connections.
	ahead atomic.Int64
	down  atomic.Bool
}

func newSite(t *testing.T, options ...func(*site)) *site {
	s := &site{T: t}
	s.hubConfig = app.HubConfig{
		Data: t.TempDir(), Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
		Now: func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) },
	}
	for _, option := range options {
		option(s)
	}
	var err error
	s.hub, err = app.OpenHub(t.Context(), s.hubConfig)
	s.must(err)
	gate, err := access.NewGate(t.Context(), s.hub.Store, s.secret, true, s.hub.Now)
	s.must(err)
	handler := api.New(api.Config{Hub: s.hub.Hub, Household: s.hub, Gate: gate, Log: s.hub.Log, Pages: console.New(console.Config{Hub: s.hub, Gate: gate})})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		server.Close()
		s.must(s.hub.Close(context.WithoutCancel(t.Context())))
	})
	jar, _ := cookiejar.New(nil)
	s.url, s.client = server.URL, &http.Client{Jar: jar}
	return s
}

// atSpeed slows the kitchen, which otherwise cooks a dish in an instant.
func atSpeed(speed float64) func(*site) { return func(s *site) { s.hubConfig.Speed = speed } }

func onDevice(name string) func(*site) {
	return func(s *site) { s.hubConfig.Device, _ = cookbook.Device(name) }
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// pass moves the hub's clock on.
func (s *site) pass(d time.Duration) { s.ahead.Add(int64(d)) }

// token makes one, and returns its secret.
func (s *site) token(role access.Role, actor string) string {
	t := access.Token{Role: role, Actor: actor, CreatedAt: s.hub.Now()}
	secret, err := access.Mint(&t)
	s.must(err)
	s.must(s.hub.Store.AddToken(s.Context(), t))
	s.pass(access.Lag)
	return secret
}

// save adds a recipe of the household's own.
func (s *site) save(recipe []byte) {
	s.Helper()
	doc, err := document.Parse("recipe", recipe)
	s.must(err)
	s.must(s.hub.Recipes.Save(s.Context(), doc))
}

// reaches follows the hub's events until a run is in one of the states.
func (s *site) reaches(id string, states ...execution.State) {
	s.Helper()
	for after := s.hub.LastEventID(); ; after = s.hub.LastEventID() {
		now, err := s.hub.Execution(s.Context(), id)
		s.must(err)
		for _, state := range states {
			if now.State == state {
				return
			}
		}
		if now.State.Final() {
			s.Fatalf("the run has ended as %s", now.Status)
		}
		if _, more, _ := s.hub.Events(s.Context(), after); s.hub.LastEventID() == after {
			<-more
		}
	}
}

// A shown page is where a request ended up, after any redirects.
type shown struct {
	s *site
	http.Header
	code int
	// path has the query too.
	path string
	html string
	// text is what a person would read, with all white space as single spaces.
	text string
	root *html.Node
}

func (s *site) get(path string, headers ...string) *shown {
	s.Helper()
	return s.send("GET", path, "", nil, headers)
}

// post sends fields written as "name=value".
func (s *site) post(path string, fields ...string) *shown {
	s.Helper()
	return s.postForm(path, withFields(url.Values{}, fields))
}

func (s *site) postForm(path string, form url.Values, headers ...string) *shown {
	s.Helper()
	return s.send("POST", path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()), headers)
}

// upload posts one file, as the field "file".
func (s *site) upload(path, name string, data []byte) *shown {
	s.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", name)
	_, _ = file.Write(data)
	s.must(form.Close())
	return s.send("POST", path, form.FormDataContentType(), &body, nil)
}

func withFields(form url.Values, fields []string) url.Values {
	replaced := map[string]bool{}
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		if !replaced[name] {
			form.Del(name)
		}
		replaced[name] = true
		form.Add(name, value)
	}
	return form
}

func (s *site) send(method, path, media string, body io.Reader, headers []string) *shown {
	s.Helper()
	req, err := http.NewRequestWithContext(s.Context(), method, s.url+path, body)
	s.must(err)
	req.Header = http.Header{"Accept": {"text/html"}, "Content-Type": {media}}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			req.Host = value
		} else {
			req.Header.Set(name, value)
		}
	}
	resp, err := s.client.Do(req)
	s.must(err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	s.must(err)
	p := &shown{s: s, Header: resp.Header, code: resp.StatusCode, path: resp.Request.URL.RequestURI(), html: string(data)}
	if strings.HasPrefix(p.Get("Content-Type"), "text/html") {
		p.root, err = html.Parse(bytes.NewReader(data))
		s.must(err)
		p.text = textOf(p.root)
		p.checkMarkup()
	}
	return p
}

var invisible = strings.NewReplacer("\u2066", "", "\u2069", "")

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data + " ")
		}
	}
	return strings.Join(strings.Fields(invisible.Replace(text.String())), " ")
}

func attr(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// hostile is put in users' text. It has to come out as these very characters.
const hostile = `"'></script></title></textarea><img data-hostile src=x onerror=alert(1)>`

// checkMarkup holds every page in every test to what the policy allows.
func (p *shown) checkMarkup() {
	p.s.Helper()
	ids := map[string]bool{}
	for n := range p.root.Descendants() {
		if _, hasSource := attr(n, "src"); n.Type == html.ElementNode && (n.Data == "style" || n.Data == "script" && !hasSource) {
			p.s.Errorf("%s has an inline %s", p.path, n.Data)
		}
		for _, a := range n.Attr {
			switch {
			case a.Key == "data-hostile", a.Key == "style", strings.HasPrefix(a.Key, "on"):
				p.s.Errorf("%s has <%s %s=%q>", p.path, n.Data, a.Key, a.Val)
			case a.Key == "src" && !strings.HasPrefix(a.Val, "/"), a.Key == "href" && strings.HasPrefix(strings.ToLower(a.Val), "javascript:"):
				p.s.Errorf("%s points to %q", p.path, a.Val)
			case a.Key == "id" && ids[a.Val]:
				p.s.Errorf("%s has the id %q twice", p.path, a.Val)
			case a.Key == "id":
				ids[a.Val] = true
			}
		}
	}
	if strings.Contains(p.text, "%!") || strings.Contains(p.html, "ZgotmplZ") {
		p.s.Errorf("%s has a broken format: %s", p.path, p.text)
	}
}

func (p *shown) is(code int) *shown {
	p.s.Helper()
	if p.code != code {
		p.s.Fatalf("%s gave %d, want %d: %s", p.path, p.code, code, p.text)
	}
	return p
}

func (p *shown) says(texts ...string) *shown {
	p.s.Helper()
	for _, text := range texts {
		if !strings.Contains(p.text, text) {
			p.s.Errorf("%s does not say %q: %s", p.path, text, p.text)
		}
	}
	return p
}

func (p *shown) lacks(texts ...string) *shown {
	p.s.Helper()
	for _, text := range texts {
		if strings.Contains(p.text, text) {
			p.s.Errorf("%s says %q: %s", p.path, text, p.text)
		}
	}
	return p
}

// press sends the form of the first button whose text starts so, as a browser
// would, with fields written as "name=value" filled in.
func (p *shown) press(label string, fields ...string) *shown {
	p.s.Helper()
	for form := range p.root.Descendants() {
		if form.Data != "form" {
			continue
		}
		for button := range form.Descendants() {
			if button.Data != "button" || !strings.HasPrefix(textOf(button), label) {
				continue
			}
			values := withFields(valuesOf(form, button), fields)
			action, _ := attr(form, "action")
			if own, ok := attr(button, "formaction"); ok {
				action = own
			}
			if method, _ := attr(form, "method"); method == "post" {
				return p.s.postForm(action, values)
			}
			return p.s.get(action + "?" + values.Encode())
		}
	}
	p.s.Fatalf("%s has no button %q: %s", p.path, label, p.text)
	return nil
}

func valuesOf(form, pressed *html.Node) url.Values {
	values := url.Values{}
	for n := range form.Descendants() {
		name, named := attr(n, "name")
		value, valued := attr(n, "value")
		kind, _ := attr(n, "type")
		switch _, checked := attr(n, "checked"); {
		case !named, n.Data == "button" && n != pressed, (kind == "checkbox" || kind == "radio") && !checked:
			continue
		case kind == "checkbox" && !valued:
			value = "on"
		case n.Data == "textarea" && n.FirstChild != nil:
			value = n.FirstChild.Data
		case n.Data == "select":
			first := true
			for option := range n.Descendants() {
				if _, selected := attr(option, "selected"); option.Data == "option" && (selected || first) {
					value, _ = attr(option, "value")
					first = false
				}
			}
		}
		values.Add(name, value)
	}
	return values
}
