//go:build browser

package html_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
)

// driver frames the report, works its filters and lists what the report says after each step.
const driver = `<!doctype html><meta charset="utf-8"><iframe src="/report" width="1200" height="2000"></iframe><script>
window.onload = async () => {
  const page = frames[0].document, find = (selector) => page.querySelector(selector);
  const note = (text) => document.body.append(Object.assign(document.createElement("output"), {textContent: text}));
  const step = async (act) => { act(); await new Promise((done) => setTimeout(done, 10)); note(find("#summary").textContent); };
  const reset = () => step(() => find("[type=reset]").click());
  await step(() => {});
  await step(() => find("[value=Attack]").click());
  await reset();
  await step(() => find("#counted").click());
  await reset();
  await step(() => { find("#search").value = "NUNEZ"; find("#search").dispatchEvent(new Event("input", {bubbles: true})); });
  await step(() => find("[value=GPE]").click());
  find(".event").dispatchEvent(new Event("mouseover", {bubbles: true}));
  note([...page.querySelectorAll(".lit")].map((mark) => mark.textContent).join("|"));
  note(frames[0].getComputedStyle(page.body).display);
};
</script>`

// TestFiltersWorkInABrowser needs chromium on PATH: go test -tags browser ./sinks/html
func TestFiltersWorkInABrowser(t *testing.T) {
	pages := map[string][]byte{"/": []byte(driver), "/report": render(t, arrest(), hostile())}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/x" {
			t.Error("the page fetched an image named in a document's text")
		}
		_, _ = w.Write(pages[r.URL.Path])
	}))
	defer server.Close()

	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=5000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	result, err := exec.CommandContext(t.Context(), "chromium", append(flags, server.URL)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	const everything = "2 documents, 3 events, 1 relation"
	expect(t, result, "output",
		everything, "1 document, 1 event, 0 relations", everything, "1 document, 1 event, 0 relations", everything,
		"1 document, 2 events, 1 relation", "1 document, 1 event, 1 relation", "arrested|Ana Nuñez|Porto", "grid")
}
