package kibana

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"factmill/config"
	"factmill/sinks/elastic"
)

// UsualAddress is where a Kibana on this machine listens.
const UsualAddress = "http://127.0.0.1:5601"

const (
	findTimeout   = 2 * time.Second
	maxReplyBytes = 1 << 20
)

// Find returns the configured address, else the candidate if a Kibana answers
// there, else "". It looks only beside a local cluster, and sends no
// credentials, since anything may be listening.
func Find(ctx context.Context, s config.Search, candidate string) string {
	if s.Kibana.Address != "" {
		return s.Kibana.Address
	}
	cluster, err := url.Parse(s.Addresses[0])
	if err != nil || cluster.Hostname() != "localhost" && !net.ParseIP(cluster.Hostname()).IsLoopback() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, candidate+"/api/status", nil)
	if err != nil {
		return ""
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	if response.Header.Get("kbn-name") == "" { // Kibana sets it on every reply, refusals included
		return ""
	}
	return candidate
}

// Import replaces the prefix's saved objects in the Kibana at an address, and
// returns the address of the dashboard.
func Import(ctx context.Context, s config.Search, address string) (string, error) {
	base := strings.TrimRight(address, "/")
	if s.Kibana.Space != "" {
		base += "/s/" + url.PathEscape(s.Kibana.Space)
	}
	status, reply, err := upload(ctx, s, base+"/api/saved_objects/_import?overwrite=true")
	if err != nil {
		return "", fmt.Errorf("importing into Kibana: %w (check search.kibana.address)", err)
	}
	// A failed import still has the status 200.
	var result struct {
		Success        bool
		SuccessResults []struct{ Type, DestinationID string }
	}
	if status != http.StatusOK || json.Unmarshal(reply, &result) != nil || !result.Success {
		return "", fmt.Errorf("the Kibana at %s did not take the import and answered %d: %.600q (%s)",
			base, status, elastic.SecretHider(s).Replace(string(reply)), remedy(status))
	}
	// Ids are unique across spaces, so in a second space Kibana gives the dashboard another.
	id := names(s.Prefix).dashboardID()
	for _, saved := range result.SuccessResults {
		if saved.Type == "dashboard" {
			id = cmp.Or(saved.DestinationID, id)
		}
	}
	return base + "/app/dashboards#/view/" + url.PathEscape(id), nil
}

func remedy(status int) string {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return "the search credentials need Kibana's Saved Objects Management privilege"
	case http.StatusOK, http.StatusUnprocessableEntity:
		return "the objects need Kibana 8.8 or later"
	}
	return "check search.kibana.address and search.kibana.space, and that Kibana has finished starting"
}

func upload(ctx context.Context, s config.Search, address string) (status int, reply []byte, err error) {
	objects, err := Export(s.Prefix)
	if err != nil {
		return 0, nil, err
	}
	var form bytes.Buffer
	writer := multipart.NewWriter(&form)
	file, _ := writer.CreateFormFile("file", s.Prefix+".ndjson") // writes to a buffer cannot fail
	_, _ = file.Write(objects)
	_ = writer.Close()

	transport, err := elastic.Transport(s)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, &form)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", writer.FormDataContentType())
	request.Header.Set("kbn-xsrf", "true")
	// Following a redirect would hand the credentials to whichever host it names.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{Transport: transport, Timeout: s.Timeout, CheckRedirect: stay}).Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return response.StatusCode, reply, err
}
