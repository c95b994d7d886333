//go:build browser

// Package browsertest drives a page in headless Chromium, with real clicks and keys.
// Tests that use it have the build tag "browser"; deploy/toolchain/browser.sh installs the browser.
package browsertest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience only ends a test that has already failed.
const patience = 30 * time.Second

// Tab is a browser with one page open. Its methods fail the test on any error.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open shows a page in a window of 1280 by 800. The page may link to /elsewhere;
// the test fails if it fetches anything else.
func Open(t *testing.T, page []byte) *Tab {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			_, _ = w.Write(page)
		case "/elsewhere", "/favicon.ico":
			_, _ = w.Write([]byte("<!doctype html><title>Elsewhere</title>"))
		default:
			t.Errorf("the page fetched %s", r.URL)
		}
	}))
	t.Cleanup(server.Close)

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(find(t)), chromedp.WindowSize(1280, 800),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Pages are opened from files, which Back loads afresh.
		chromedp.Flag("disable-back-forward-cache", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	// The first action starts the browser, which lives as long as that action's context.
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)); err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	tab := &Tab{t, ctx}
	tab.Do(chromedp.Navigate(server.URL))
	return tab
}

func find(t *testing.T) string {
	t.Helper()
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("no browser was found: run deploy/toolchain/browser.sh, or set CHROMIUM to Chromium or Chrome")
	return ""
}

// Do runs any of chromedp's actions.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	ctx, stop := context.WithTimeout(tab.ctx, patience)
	defer stop()
	if err := chromedp.Do(ctx, actions...); err != nil {
		tab.t.Fatal(err)
	}
}

// settle lets the page finish what it has put off, since a redraw may replace the element that is to be used.
func (tab *Tab) settle() {
	tab.t.Helper()
	tab.Eval("(window.settled = false, setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(() => window.settled = true))))")
	tab.Expect("window.settled", "true")
}

// Click clicks the first element that a CSS selector matches.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.settle()
	tab.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Press gives an element the focus and presses keys, which may be those of chromedp's package kb.
func (tab *Tab) Press(selector, keys string) {
	tab.t.Helper()
	tab.settle()
	tab.Do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// LeaveAndComeBack goes to another page, and presses Back.
func (tab *Tab) LeaveAndComeBack() {
	tab.t.Helper()
	tab.Do(chromedp.Navigate(tab.Eval("location.origin")+"/elsewhere"), chromedp.NavigateBack())
}

// Eval returns the value of a JavaScript expression as a string.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	ctx, stop := context.WithTimeout(tab.ctx, patience)
	defer stop()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		tab.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Expect waits until an expression has a value.
func (tab *Tab) Expect(expression, want string) {
	tab.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		got := tab.Eval(expression)
		if got == want {
			return
		}
		if time.Since(start) > patience {
			tab.t.Fatalf("%s\ngot  %q\nwant %q", expression, got, want)
		}
	}
}

// ExpectText waits until the visible elements that a selector matches have these texts.
func (tab *Tab) ExpectText(selector string, want ...string) {
	tab.t.Helper()
	tab.Expect("[...document.querySelectorAll("+strconv.Quote(selector)+")].filter(e => e.checkVisibility()).map(e => e.textContent).join('|')",
		strings.Join(want, "|"))
}
