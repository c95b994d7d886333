package servertest

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// Fault is what a Proxy does to the requests that pass it.
type Fault string

// The faults.
const (
	NoFault Fault = "none"
	// Outage drops every connection.
	Outage Fault = "outage"
	// LostReplies carries bulk requests out, and drops the connection before half of the replies.
	LostReplies Fault = "lost replies"
	// Busy answers a third of the items in each bulk request with 429, and carries out the rest.
	Busy Fault = "item 429"
	// TooLarge answers 413 to a bulk request with more than two items.
	TooLarge Fault = "413"
	// Unauthorized answers 401.
	Unauthorized Fault = "401"
)

// Proxy stands before a real search server and injects faults.
type Proxy struct {
	URL    string
	server string

	mu     sync.Mutex
	fault  Fault
	struck bool
	random *rand.Rand
	hits   map[Fault]int
}

// NewProxy starts a proxy on loopback, with no fault.
func NewProxy(t testing.TB, server string, seed uint64) *Proxy {
	p := &Proxy{server: server, fault: NoFault, random: rand.New(rand.NewPCG(seed, 0)), hits: map[Fault]int{}}
	front := httptest.NewServer(p)
	t.Cleanup(front.Close)
	p.URL = front.URL
	return p
}

// Set changes the fault.
func (p *Proxy) Set(fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault, p.struck = fault, false
}

// Hits counts the times that a fault has struck.
func (p *Proxy) Hits(fault Fault) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hits[fault]
}

// strikes reports whether a fault is set and, with a chance of one in odds,
// strikes now. The first chance always does, so that a test can wait for it.
func (p *Proxy) strikes(fault Fault, odds int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fault != fault || p.struck && p.random.IntN(odds) != 0 {
		return false
	}
	p.struck = true
	p.hits[fault]++
	return true
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	switch {
	case err != nil || p.strikes(Outage, 1):
		panic(http.ErrAbortHandler)
	case p.strikes(Unauthorized, 1):
		http.Error(w, `{"error": {"type": "security_exception", "reason": "unable to authenticate"}}`, http.StatusUnauthorized)
	case strings.HasSuffix(r.URL.Path, "/_bulk"):
		p.bulk(w, r, bulkItems(body))
	default:
		status, reply := p.forward(r, body)
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	}
}

func (p *Proxy) forward(r *http.Request, body []byte) (status int, reply []byte) {
	request, err := http.NewRequest(r.Method, p.server+r.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		panic(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer response.Body.Close()
	if reply, err = io.ReadAll(response.Body); err != nil {
		panic(http.ErrAbortHandler)
	}
	return response.StatusCode, reply
}

type bulkItem struct {
	verb  string
	lines []byte
}

func bulkItems(body []byte) (items []bulkItem) {
	for lines := bytes.SplitAfter(body, []byte("\n")); len(lines) > 1; {
		verb, count := string(bytes.Split(lines[0], []byte(`"`))[1]), 2
		if verb == "delete" {
			count = 1
		}
		items, lines = append(items, bulkItem{verb, bytes.Join(lines[:count], nil)}), lines[count:]
	}
	return items
}

func (p *Proxy) bulk(w http.ResponseWriter, r *http.Request, items []bulkItem) {
	if len(items) > 2 && p.strikes(TooLarge, 1) {
		http.Error(w, "<html>Request Entity Too Large</html>", http.StatusRequestEntityTooLarge)
		return
	}
	results := make([]json.RawMessage, len(items))
	var passed []byte
	for i, item := range items {
		if p.strikes(Busy, 3) {
			results[i] = []byte(`{"` + item.verb + `": {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "the queue is full"}}}`)
		} else {
			passed = append(passed, item.lines...)
		}
	}
	var carriedOut struct{ Items []json.RawMessage }
	if passed != nil {
		if status, reply := p.forward(r, passed); status != http.StatusOK || json.Unmarshal(reply, &carriedOut) != nil {
			http.Error(w, string(reply), status)
			return
		}
	}
	if p.strikes(LostReplies, 2) {
		panic(http.ErrAbortHandler)
	}
	for i := range results {
		if results[i] == nil {
			results[i], carriedOut.Items = carriedOut.Items[0], carriedOut.Items[1:]
		}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"errors": true, "items": results})
}
