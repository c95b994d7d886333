//go:build servers

package elastic

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	et "factmill/sinks/elastic/elastictest"
)

// exchange is one request on its way through the proxy.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	body    []byte
}

// fault handles a request in the server's place, or returns false to let it pass.
type fault func(*exchange) bool

// proxy stands on loopback between a sink and the real server.
type proxy struct {
	*httptest.Server
	fault atomic.Pointer[fault]
}

func newProxy(t *testing.T, start func(http.Handler) *httptest.Server) *proxy {
	p := &proxy{}
	p.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		e := &exchange{w, r, body}
		if f := *p.fault.Load(); f == nil || !f(e) {
			e.reply(e.forward(body))
		}
	}))
	p.set(nil)
	t.Cleanup(p.Close)
	return p
}

func (p *proxy) set(f fault) { p.fault.Store(&f) }

func (e *exchange) isBulk() bool { return e.request.URL.Path == "/_bulk" }

func (e *exchange) writesFacts() bool {
	return e.isBulk() && bytes.Contains(e.body, []byte("external_gte"))
}

// forward carries on even if the client has gone, as a server would.
func (e *exchange) forward(body []byte) (int, []byte) {
	request, err := http.NewRequest(e.request.Method, et.Address()+e.request.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return http.StatusBadGateway, []byte(err.Error())
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return http.StatusBadGateway, []byte(err.Error())
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return response.StatusCode, reply
}

func (e *exchange) reply(status int, body []byte) bool {
	e.WriteHeader(status)
	_, _ = e.Write(body)
	return true
}

func (e *exchange) refuse(status int, kind string) bool {
	return e.reply(status, fmt.Appendf(nil, `{"error": {"type": %q, "reason": "injected"}}`, kind))
}

// failItems fails the items of a bulk request that pick chooses, and forwards the others.
func (e *exchange) failItems(status int, kind string, pick func(item string) bool) bool {
	if !e.isBulk() {
		return false
	}
	var passed []byte
	var results []any
	for lines := strings.SplitAfter(string(e.body), "\n"); len(lines) > 1; {
		verb, count := strings.Split(lines[0], `"`)[1], 2
		if verb == "delete" {
			count = 1
		}
		item := strings.Join(lines[:count], "")
		if lines = lines[count:]; pick(item) {
			results = append(results, object{verb: object{"status": status, "error": object{"type": kind, "reason": "injected"}}})
		} else {
			passed, results = append(passed, item...), append(results, nil)
		}
	}
	var genuine struct{ Items []any }
	if passed != nil {
		if status, reply := e.forward(passed); status != http.StatusOK || json.Unmarshal(reply, &genuine) != nil {
			return e.reply(status, reply)
		}
	}
	for i := range results {
		if results[i] == nil {
			results[i], genuine.Items = genuine.Items[0], genuine.Items[1:]
		}
	}
	return e.reply(http.StatusOK, encode(object{"errors": true, "items": results}))
}

// times lets a fault strike a number of times.
func times(count int32, f fault) fault {
	var struck atomic.Int32
	return func(e *exchange) bool {
		if struck.Load() >= count || !f(e) {
			return false
		}
		struck.Add(1)
		return true
	}
}
