package console_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cookwala/cookwala/internal/testsuite"
)

// A browser is real Chromium, on a site. A script's error or a breach of the
// content security policy fails the test.
type browser struct {
	*site
	ctx context.Context
}

const (
	phone   = 360
	desktop = 1200
)

func (s *site) open(path string, width int64) *browser {
	s.Helper()
	testsuite.Slow(s.T, "starts Chromium")
	program, err := exec.LookPath("chromium")
	if err != nil {
		testsuite.Lacks(s.T, "chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.IgnoreCertErrors,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, endProcess := chromedp.NewExecAllocator(context.WithoutCancel(s.Context()), options...)
	ctx, endTab := chromedp.NewContext(ctx)
	b := &browser{site: s, ctx: ctx}
	var listening sync.WaitGroup
	s.Cleanup(func() { endTab(); endProcess(); listening.Wait() })
	b.resize(width)

	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			// A page that answers 4xx or is cut off is for the test to judge.
			if bad := message.Type == "error" || message.Type == chromedp.ConsoleException; bad && !strings.Contains(message.Text, "Failed to load resource") {
				s.Errorf("the browser says: %s", message.Text)
			}
		}
	})
	b.visit(path)
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

func (b *browser) resize(width int64) { b.do(chromedp.EmulateViewport(width, 740)) }

func (b *browser) visit(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.url + path))
}

func eval[T any](b *browser, script string) T {
	b.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	b.must(err)
	return v
}

// until waits for an expression to be true, through any loading of pages. The
// browser's time is its own, so this is the one place where tests poll.
func (b *browser) until(expression string) {
	b.Helper()
	ticks, patience := time.NewTicker(50*time.Millisecond), time.After(time.Minute)
	defer ticks.Stop()
	for {
		if ok, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`)); ok {
			return
		}
		select {
		case <-ticks.C:
		case <-patience:
			b.Fatalf("this never came true: %s\nThe page says: %s", expression, eval[string](b, "document.body.innerText"))
		}
	}
}

func element(selector string) string {
	return "document.querySelector(" + strconv.Quote(selector) + ")"
}

// sees waits for an element to be shown.
func (b *browser) sees(selector string) {
	b.Helper()
	b.until(element(selector) + "?.checkVisibility()")
}

// reads waits for a text to be shown.
func (b *browser) reads(text string) {
	b.Helper()
	b.until(`document.body.innerText.replace(/[\u2066\u2069]/g, "").replace(/\s+/g, " ").includes(` + strconv.Quote(text) + ")")
}

// click uses the mouse, so an element that is covered cannot be pressed.
func (b *browser) click(selector string) {
	b.Helper()
	b.sees(selector)
	at := eval[[2]float64](b, `(e => { e.scrollIntoView({block: "center"}); const r = e.getBoundingClientRect(); return [r.x + r.width/2, r.y + r.height/2] })(`+element(selector)+`)`)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// follow clicks a link or a button, and waits for the page that it leads to.
func (b *browser) follow(selector string) {
	b.Helper()
	b.sees(selector)
	eval[bool](b, "window.leaving = true")
	b.click(selector)
	b.until("!window.leaving")
}

// fill sets a field as typing or choosing would.
func (b *browser) fill(selector, value string) {
	b.Helper()
	b.sees(selector)
	eval[bool](b, `(e => { e.value = `+strconv.Quote(value)+`; return e.dispatchEvent(new Event("input", {bubbles: true})) })(`+element(selector)+`)`)
}

// display chooses such things as "lang=ar", "unit=F" and "theme=dark", and loads the page again.
func (b *browser) display(choices ...string) {
	b.Helper()
	eval[bool](b, `fetch("/display", {method: "POST", body: new URLSearchParams(`+strconv.Quote(strings.Join(choices, "&"))+`)}).then(() => true)`)
	b.do(chromedp.Reload())
}

const audit = `(() => {
	const faults = [], all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
	const root = document.documentElement;
	if (root.scrollWidth > root.clientWidth) faults.push("it scrolls sideways, to " + root.scrollWidth);
	if (all("h1").length !== 1) faults.push("it has " + all("h1").length + " h1");
	for (const e of all("a, button, input, select, textarea, [role=img], [role=slider], progress")) {
		const named = e.ariaLabel || e.getAttribute("aria-labelledby") || (e.matches("a, button") ? e.textContent.trim() : e.labels?.length);
		if (!named) faults.push("this has no name: " + e.outerHTML.slice(0, 120));
	}
	for (const e of all("button, .button")) {
		if (e.getBoundingClientRect().height < 36) faults.push("this is too small to tap: " + e.outerHTML.slice(0, 120));
	}
	return faults;
})()`

// look checks that the page fits its width and names its controls. If
// COOKWALA_SHOTS names a folder, a picture of it goes there.
func (b *browser) look(name string) {
	b.Helper()
	b.until("true")
	for _, fault := range eval[[]string](b, audit) {
		b.Errorf("%s: %s", name, fault)
	}
	dir := os.Getenv("COOKWALA_SHOTS")
	if dir == "" {
		return
	}
	// A window as tall as the page has the fixed parts where they belong.
	size := eval[[2]int64](b, "scrollTo(0, 0), [innerWidth, Math.min(document.documentElement.scrollHeight, 4000)]")
	b.do(chromedp.EmulateViewport(size[0], size[1]))
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	b.must(err)
	b.must(os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o644))
	b.resize(size[0])
}

// lookBothWays looks at the page on a desktop in English, and then on a phone
// in Arabic and the dark. It leaves it as it found it.
func (b *browser) lookBothWays(name string) {
	b.Helper()
	width := eval[int64](b, "innerWidth")
	b.resize(desktop)
	b.look(name)
	b.resize(phone)
	b.display("lang=ar", "theme=dark")
	b.look(name + "-ar")
	b.resize(width)
	b.display("lang=en", "theme=auto")
}
