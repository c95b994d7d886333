package elastic

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/elastic/elastic-transport-go/v8/elastictransport"
	"github.com/elastic/go-elasticsearch/v8/esapi"

	"factmill/config"
)

// object is a JSON object in a request.
type object = map[string]any

// client sends esapi's requests over a bare transport, because the top-level
// go-elasticsearch client refuses OpenSearch.
type client struct {
	transport  esapi.Transport
	server     string
	timeout    time.Duration
	retryLimit time.Duration
	hide       *strings.Replacer
	health     *health
	metrics    *metrics
	log        *slog.Logger
	// preferences has the read preference of each index that was asked about.
	preferences *sync.Map
}

func newClient(o Options, retryLimit time.Duration) (*client, error) {
	roundTripper, err := Transport(o.Search)
	if err != nil {
		return nil, err
	}
	urls := make([]*url.URL, len(o.Search.Addresses))
	for i, address := range o.Search.Addresses {
		if urls[i], err = url.Parse(strings.TrimRight(address, "/")); err != nil {
			return nil, fmt.Errorf("search.addresses: entry %d is not an address", i+1)
		}
	}
	transport, err := elastictransport.NewClient(
		elastictransport.WithURLs(urls...),
		elastictransport.WithTransport(roundTripper),
		elastictransport.WithUserAgent("factmill"),
		elastictransport.WithDisableRetry(), // its retries have no delay and skip 429
	)
	if err != nil {
		return nil, fmt.Errorf("search.addresses: %w", err)
	}
	c := &client{
		transport:   transport,
		server:      strings.Join(o.Search.Addresses, ", "),
		timeout:     o.Search.Timeout,
		retryLimit:  retryLimit,
		hide:        SecretHider(o.Search),
		health:      &health{err: errUnprepared},
		log:         cmp.Or(o.Logger, slog.Default()),
		preferences: new(sync.Map),
	}
	c.metrics = newMetrics(o.Registerer, c.health)
	return c, nil
}

// Transport returns an HTTP transport that trusts the configured CA file and
// sends the configured credentials with every request.
func Transport(s config.Search) (http.RoundTripper, error) {
	base := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute}
	if s.CAFile != "" {
		pem, err := os.ReadFile(s.CAFile)
		if err != nil {
			return nil, fmt.Errorf("search.ca_file: %w", err)
		}
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("search.ca_file %s holds no certificate: it must be PEM, as Elasticsearch's http_ca.crt is", s.CAFile)
		}
		base.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	return authorizer{base, config.NewSecret(authorization(s))}, nil
}

func authorization(s config.Search) string {
	switch {
	case s.APIKey.IsSet():
		return "ApiKey " + s.APIKey.Reveal()
	case s.Username != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(s.Username+":"+s.Password.Reveal()))
	}
	return ""
}

type authorizer struct {
	base   http.RoundTripper
	header config.Secret
}

func (a authorizer) RoundTrip(r *http.Request) (*http.Response, error) {
	if a.header.IsSet() {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", a.header.Reveal())
	}
	return a.base.RoundTrip(r)
}

// SecretHider blanks the credentials in a reply, since proxies echo headers in their error pages.
func SecretHider(s config.Search) *strings.Replacer {
	_, token, _ := strings.Cut(authorization(s), " ")
	var pairs []string
	for _, secret := range []string{token, s.Password.Reveal()} {
		if secret != "" {
			pairs = append(pairs, secret, "[hidden]")
		}
	}
	return strings.NewReplacer(pairs...)
}

// once sends a request one time and decodes a successful reply into result. Any error is a *refusal.
func (c *client) once(ctx context.Context, request esapi.Request, result any) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	response, err := request.Do(ctx, c.transport)
	if err != nil {
		return c.refusal(noReply, cause{Reason: err.Error()})
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return c.refusal(noReply, cause{Reason: err.Error()})
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		var reply struct{ Error cause }
		if json.Unmarshal(body, &reply) != nil || reply.Error.Type == "" {
			reply.Error = cause{Reason: string(body)}
		}
		return c.refusal(response.StatusCode, reply.Error)
	}
	if result == nil {
		result = &struct{}{}
	}
	if err := json.Unmarshal(body, result); err != nil {
		return c.unreadable(err.Error())
	}
	return nil
}

// call sends a request until it gets a lasting answer. It builds the request
// anew each time, because a body can be read only once.
func (c *client) call(ctx context.Context, request func() esapi.Request, result any) error {
	return c.retry(ctx, func() error { return c.once(ctx, request(), result) })
}

// encode marshals values that are built in this package from types that always marshal.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("elastic: encoding %T: %v", value, err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func body(value any) io.Reader { return bytes.NewReader(encode(value)) }
