package site_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cookwala/cookwala/internal/testsuite"
)

// A browser is real Chromium. A script's error or a breach of the policy fails the test.
type browser struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	testsuite.Slow(t, "starts Chromium")
	program, err := exec.LookPath("chromium")
	if err != nil {
		testsuite.Lacks(t, "chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, endProcess := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, endTab := chromedp.NewContext(ctx)
	var listening sync.WaitGroup
	t.Cleanup(func() { endTab(); endProcess(); listening.Wait() })
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1200, 740)))
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			} else if message.Type == "error" || message.Type == chromedp.ConsoleException {
				t.Errorf("the browser says: %s", message.Text)
			}
		}
	})
	return browser{t, ctx}
}

func (b browser) visit(address string) {
	b.Helper()
	must(b.T, chromedp.Do(b.ctx, chromedp.Navigate(address)))
}

// run gives the value of a script as text. In it, $ finds an element.
func (b browser) run(script string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`(async ($) => String(await (`+script+`)))((s) => document.querySelector(s))`, chromedp.EvalAwaitPromise))
	must(b.T, err)
	return value
}

// until waits for a script to be true. The browser's time is its own, so this polls.
func (b browser) until(script string) {
	b.Helper()
	ticks, patience := time.NewTicker(50*time.Millisecond), time.After(time.Minute)
	defer ticks.Stop()
	for b.run("Boolean("+script+")") != "true" {
		select {
		case <-ticks.C:
		case <-patience:
			b.Fatalf("%s was never true. The page says: %s", script, b.run("document.body.innerText"))
		}
	}
}

// reads waits for an element to show a text.
func (b browser) reads(selector, text string) {
	b.Helper()
	b.until(`$(` + strconv.Quote(selector) + `)?.innerText.includes(` + strconv.Quote(text) + `)`)
}

func (b browser) fill(selector, value string) {
	b.Helper()
	b.run(`Object.assign($(` + strconv.Quote(selector) + `), {value: ` + strconv.Quote(value) + `}).dispatchEvent(new Event("input", {bubbles: true}))`)
}

func TestInABrowser(t *testing.T) {
	b, dir := openBrowser(t), t.TempDir()
	must(t, built(t).Write(filepath.Join(dir, "some", "path")))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	top := server.URL + "/some/path/"

	b.visit(top + "workbench.html")
	b.reads("#trial", "Accepted.")
	b.run(`$('[value="person"]').click()`)
	b.reads("#trial", "Refused at step")
	link, refusal := b.run("location.href"), b.run(`$("#trial .detail").innerText`)
	if !strings.HasPrefix(link, top+"workbench.html?device=multicooker.") {
		t.Errorf("the address is %s", link)
	}
	b.run(`$('[value="kitchen-robot"]').click()`)
	b.reads("[aria-pressed=true]", "Kitchen robot")
	b.run("history.back()")
	b.reads("[aria-pressed=true]", "Multicooker")

	// The link is the same device in the other language, and ticks work on a page that was drawn for it.
	b.visit(b.run(`$("#language").href`))
	b.reads("html[lang=ar] #trial", refusal)
	b.run(`$('[value="person"]').click()`)
	b.reads("#trial .notice.good", "الجهاز")

	b.visit(top + "envelope.html")
	b.reads("#finding", "The trace leaves the band.")
	b.fill("#trace", "t,tempC\n0,20\n60,175\n120,176\n")
	b.reads("#finding", "The trace keeps to the band.")

	b.visit(top + "sms.html")
	b.fill("#text", "OFFER 5KG MILK C T9")
	b.reads("#reading", "NOT LISTED: chilled food is over 5C")
	b.run(`(window.old = $("#text"), old.focus(), old.setSelectionRange(6, 9), old.form.requestSubmit())`)
	b.until(`!old.isConnected`)
	if got := b.run(`[document.activeElement.id, $("#text").selectionStart, $("#text").selectionEnd]`); got != "text,6,9" {
		t.Errorf("after Enter, the selection is %s", got)
	}

	for query, want := range map[string]string{"OFFER 36KG YOGURT;MILK C": "OFFER 36KG YOGURT;MILK C", "100%": "100%", "caf%E9": "caf\ufffd"} {
		b.visit(top + "sms.html?text=" + query)
		b.until(`!$(".undrawn") || $("[data-state=failed]")`)
		if got := b.run(`$("#text").value`); got != want {
			t.Errorf("?text=%s shows %q", query, got)
		}
	}
	b.visit(top + "workbench.html?recipe=%FF")
	b.until(`!$(".undrawn") || $("[data-state=failed]")`)
	if state := b.run(`$("html").dataset.state`); state != "ready" {
		t.Errorf("with a recipe that is not UTF-8, the page is %s", state)
	}

	b.visit("file://" + filepath.ToSlash(dir) + "/some/path/workbench.html")
	b.reads(".pinned", "This page was opened as a file")
}

func TestWhileTheModuleLoads(t *testing.T) {
	b, dir := openBrowser(t), t.TempDir()
	must(t, built(t).Write(dir))
	held, release := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, ".wasm") {
			select {
			case <-held.Done():
			case <-r.Context().Done():
			}
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}))
	defer server.Close()
	defer release()

	const takesFocus = `($("#recipe").focus(), document.activeElement.id === "recipe")`
	for _, page := range []string{"/workbench.html", "/ar/workbench.html"} {
		b.visit(server.URL + page)
		if b.run(takesFocus) == "true" || b.run(`getComputedStyle($("#drawn > *")).opacity`) == "1" {
			t.Errorf("%s looks or acts as if it were ready", page)
		}
		for _, width := range []int64{1280, 360} {
			must(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 740)))
			if b.run(`(scrollTo(0, 0), $(".loading").getBoundingClientRect().bottom <= $("#drawn > *").getBoundingClientRect().top)`) != "true" {
				t.Errorf("at %d px, the banner covers the top of %s", width, page)
			}
		}
	}
	release()
	b.until(takesFocus)
}
