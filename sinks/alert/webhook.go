package alert

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"factmill/config"
)

// longestWait bounds what a receiver may ask for with Retry-After.
const longestWait = time.Hour

var client = &http.Client{
	Timeout:       postTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post sends a message once, and returns how long the receiver asks us to wait. Its
// errors quote neither the library's nor the receiver's, since those may hold the URL.
func post(ctx context.Context, w config.AlertWatch, m Message) (wait time.Duration, err error) {
	body, err := json.Marshal(m.Body(w))
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL.Reveal(), bytes.NewReader(body))
	if err != nil {
		return 0, errors.New("the watch's url is no address")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "factmill")
	request.Header.Set("Idempotency-Key", m.ID)
	response, err := client.Do(request)
	if err != nil {
		return 0, fmt.Errorf("the webhook cannot be reached: %s", causeOf(err))
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10) // This lets the connection serve the next alert.
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32)
	wait = min(time.Duration(seconds)*time.Second, longestWait)
	switch status := response.StatusCode; status / 100 {
	case 2:
		return 0, nil
	case 3:
		return wait, fmt.Errorf("the webhook answered %d, and redirects are not followed: give the watch the final url", status)
	default:
		return wait, fmt.Errorf("the webhook answered %d %s", status, http.StatusText(status))
	}
}

func causeOf(err error) string {
	if _, is := errors.AsType[*net.DNSError](err); is {
		return "its host name was not found"
	}
	if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return "its certificate is not trusted, or is for another host (SSL_CERT_FILE names your own CA)"
	}
	if errno, is := errors.AsType[syscall.Errno](err); is {
		return errno.Error()
	}
	if timeout, is := errors.AsType[net.Error](err); is && timeout.Timeout() {
		return fmt.Sprintf("it did not answer within %v", postTimeout)
	}
	return "the connection broke, or does not speak the url's protocol"
}
