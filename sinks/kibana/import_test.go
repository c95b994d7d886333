package kibana

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"factmill/config"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func withKey() config.Search {
	s := config.Default().Search
	s.APIKey = config.NewSecret("c2VjcmV0")
	return s
}

func TestImportSendsWhatKibanaAsksFor(t *testing.T) {
	s := withKey()
	s.Kibana.Space = "desk"
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			t.Error(err)
			return
		}
		sent, _ := io.ReadAll(file)
		want, _ := Export(s.Prefix)
		if r.Method != http.MethodPost || r.RequestURI != "/s/desk/api/saved_objects/_import?overwrite=true" || r.Header.Get("kbn-xsrf") == "" ||
			r.Header.Get("Authorization") != "ApiKey c2VjcmV0" || !strings.HasSuffix(header.Filename, ".ndjson") || !bytes.Equal(sent, want) {
			t.Errorf("got %s %s with %v and the file %s", r.Method, r.RequestURI, r.Header, header.Filename)
		}
		_, _ = io.WriteString(w, `{"success": true}`)
	})
	if link, err := Import(t.Context(), s, address+"/"); err != nil || link != address+"/s/desk/app/dashboards#/view/factmill-overview" {
		t.Errorf("got %s, %v", link, err)
	}
}

func TestTheLinkInASecondSpaceHasTheIDThatKibanaGave(t *testing.T) {
	s := withKey()
	s.Kibana.Space = "second"
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"success": true, "successResults": [{"type": "dashboard", "id": "factmill-overview", "destinationId": "7c1e"},
			{"type": "index-pattern", "id": "factmill-events", "destinationId": "90ab"}]}`)
	})
	if link, err := Import(t.Context(), s, address); err != nil || link != address+"/s/second/app/dashboards#/view/7c1e" {
		t.Errorf("got %s, %v", link, err)
	}
}

func TestAFailedImportIsAnErrorWithoutTheSecret(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for says, handle := range map[string]http.HandlerFunc{
		"missing_references": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"success": false, "errors": [{"error": {"type": "missing_references"}}]}`)
		},
		"privilege": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusForbidden)
		},
		"307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		},
	} {
		_, err := Import(t.Context(), withKey(), serve(t, handle))
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "c2VjcmV0") {
			t.Errorf("got %v, want an error that says %q", err, says)
		}
	}
}

func TestFind(t *testing.T) {
	kibana := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("credentials went to an address that nobody configured")
		}
		w.Header().Set("kbn-name", "kibana")
		w.WriteHeader(http.StatusUnauthorized)
	})
	stranger := serve(t, func(http.ResponseWriter, *http.Request) {})
	remote, configured := withKey(), withKey()
	remote.Addresses, configured.Kibana.Address = []string{"https://search.example:9200"}, stranger
	for name, test := range map[string]struct {
		search          config.Search
		candidate, want string
	}{
		"a Kibana beside a local cluster": {withKey(), kibana, kibana},
		"another program":                 {withKey(), stranger, ""},
		"a remote cluster":                {remote, kibana, ""},
		"a configured address":            {configured, kibana, stranger},
	} {
		if got := Find(t.Context(), test.search, test.candidate); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
