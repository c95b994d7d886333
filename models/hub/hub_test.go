package hub

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"factmill/models/weights"
)

func TestFilesAreFetchedOnceAndCheckedByHash(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case requests.Add(1) == 1:
			w.Header().Set("Content-Length", "1000") // the first reply breaks off
		case !strings.HasPrefix(r.URL.Path, "/org/model/resolve/main/"):
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, filepath.Base(r.URL.Path))
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	base := weights.Base{Name: "org/model"}
	dir, hashes, err := Locate(base)
	if err != nil {
		t.Fatal(err)
	}
	base.Files = hashes
	expect := func(what string, wantRequests int32) {
		t.Helper()
		_, _, err := Locate(base)
		if text, _ := os.ReadFile(filepath.Join(dir, ConfigFile)); err != nil || string(text) != ConfigFile || requests.Load() != wantRequests {
			t.Fatalf("%s: content %q after %d requests, error %v", what, text, requests.Load(), err)
		}
	}
	expect("cached", 5)
	if err := os.WriteFile(filepath.Join(dir, ConfigFile), []byte("rot"), 0o644); err != nil {
		t.Fatal(err)
	}
	expect("damaged in the cache", 6)

	other := map[string]string{VocabFile: "00"}
	for _, c := range []struct {
		base weights.Base
		want string
	}{
		{weights.Base{Name: "org/model", Files: other}, "was trained with"},
		{weights.Base{Name: dir, Files: other}, "was trained with"},
		{weights.Base{Name: "org/typo"}, "404"},
		{weights.Base{Name: "../no/folder"}, "neither a folder"},
	} {
		if _, _, err := Locate(c.base); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want an error with %q", c.base.Name, err, c.want)
		}
	}
}

func TestTheShippedModelsEncodersAreFetchedAtACommit(t *testing.T) {
	atCommit := regexp.MustCompile(`^/[\w./-]+/resolve/[0-9a-f]{40}/`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !atCommit.MatchString(r.URL.Path) {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	names := []string{"org/model@" + strings.Repeat("a", 40)}
	for _, dir := range []string{"", "../causalgf/base"} {
		manifest, err := weights.ReadManifest(dir)
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, manifest.Encoder.Name)
	}
	for _, name := range names {
		if _, _, err := Locate(weights.Base{Name: name}); err != nil {
			t.Error(err)
		}
	}
}

func TestTheCacheIsFoundWithoutVariables(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("HOME", "")
	if dir, err := cacheDir(); err != nil || !filepath.IsAbs(dir) {
		t.Errorf("got %q, %v", dir, err)
	}
}
