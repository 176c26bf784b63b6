// Package browsertest drives a headless Chromium for the tests of pages.
package browsertest

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Tab is a browser's one tab. A method that fails ends the test.
type Tab struct {
	t testing.TB
	// Context is for any further action of chromedp.
	Context context.Context

	mu                 sync.Mutex
	problems, requests []string
}

// Start starts a browser that lasts as long as the test. With none on PATH it
// skips the test, or fails it if CANDOR_NEED_BROWSER is set.
func Start(t testing.TB) *Tab {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(find(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	tab := &Tab{t: t, Context: ctx}
	tab.must(chromedp.Listen(ctx, tab.record))
	return tab
}

func find(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CANDOR_NEED_BROWSER") != "" {
		t.Fatal("there is no Chromium on PATH")
	}
	t.Skip("there is no Chromium on PATH")
	return ""
}

func (b *Tab) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.problems = append(b.problems, e.ExceptionDetails.Text+" "+cmp.Or(e.ExceptionDetails.Exception, new(runtime.RemoteObject)).Description)
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			b.problems = append(b.problems, e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	}
}

// Problems lists the uncaught exceptions and logged errors so far. A breach of the content policy is one.
func (b *Tab) Problems() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.problems)
}

// Requests lists the URLs that have been asked for, the pages' own among them.
func (b *Tab) Requests() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

func (b *Tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Show saves a page as a file, and opens that.
func (b *Tab) Show(page string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "page.html")
	b.must(os.WriteFile(path, []byte(page), 0o600))
	b.must(chromedp.Do(b.Context, chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String())))
}

// Eval returns the value of a JavaScript expression, waiting for it if it is a promise.
func Eval[T any](b *Tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.Context, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	b.must(err)
	return value
}

// Click clicks with the mouse on what a CSS selector finds.
func (b *Tab) Click(selector string) {
	b.t.Helper()
	b.must(chromedp.Do(b.Context, chromedp.Click(chromedp.CSS(selector))))
}

// Resize sets the size of the window in CSS pixels.
func (b *Tab) Resize(width, height int64) {
	b.t.Helper()
	b.must(chromedp.Do(b.Context, chromedp.EmulateViewport(width, height)))
}

// Emulate sets the medium, screen or print, and the preferred colour scheme, light or dark.
func (b *Tab) Emulate(medium, scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	b.must(err)
}

// Screenshot saves the whole page as NAME.png in the folder that CANDOR_SCREENSHOTS names, if any, for a person to look at.
func (b *Tab) Screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("CANDOR_SCREENSHOTS"); dir != "" {
		png, err := chromedp.Run(b.Context, chromedp.FullScreenshot(100))
		b.must(err)
		b.must(os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600))
	}
}
