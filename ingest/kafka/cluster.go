// Package kafka consumes topics in a group and owns their offsets. It also
// holds the few other things that factmill asks of a cluster.
package kafka

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v4"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"factmill/config"
)

const (
	clientID       = "factmill"
	requestTimeout = 15 * time.Second
)

// Cluster is a set of brokers. It is safe for concurrent use.
type Cluster struct {
	settings config.Kafka
	// kafka-go's groups connect through a dialer and all else through a
	// transport; both get the same TLS and SASL.
	dialer    *kafkago.Dialer
	transport *kafkago.Transport
	client    *kafkago.Client
}

// NewCluster reads the certificates but does not connect.
func NewCluster(settings config.Kafka) (*Cluster, error) {
	encryption, err := newTLS(settings.TLS)
	if err != nil {
		return nil, err
	}
	login, err := newSASL(settings.SASL)
	if err != nil {
		return nil, err
	}
	transport := &kafkago.Transport{ClientID: clientID, DialTimeout: requestTimeout, TLS: encryption, SASL: login}
	return &Cluster{
		settings:  settings,
		dialer:    &kafkago.Dialer{ClientID: clientID, Timeout: requestTimeout, TLS: encryption, SASLMechanism: login},
		transport: transport,
		client:    &kafkago.Client{Addr: kafkago.TCP(settings.Brokers...), Timeout: requestTimeout, Transport: transport},
	}, nil
}

// Close drops the connections.
func (c *Cluster) Close() { c.transport.CloseIdleConnections() }

// String lists the brokers.
func (c *Cluster) String() string { return strings.Join(c.settings.Brokers, ", ") }

func newTLS(settings config.KafkaTLS) (*tls.Config, error) {
	if !settings.On() {
		return nil, nil
	}
	encryption := &tls.Config{MinVersion: tls.VersionTLS12}
	if settings.CAFile != "" {
		pem, err := os.ReadFile(settings.CAFile)
		if err != nil {
			return nil, fmt.Errorf("kafka.tls.ca_file: %w", err)
		}
		encryption.RootCAs = x509.NewCertPool()
		if !encryption.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("kafka.tls.ca_file: %s holds no PEM certificate (export a Java trust store with keytool -exportcert -rfc)", settings.CAFile)
		}
	}
	if settings.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(settings.CertFile, settings.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("kafka.tls.cert_file and key_file: %w", err)
		}
		encryption.Certificates = []tls.Certificate{certificate}
	}
	return encryption, nil
}

func newSASL(settings config.KafkaSASL) (sasl.Mechanism, error) {
	algorithm := scram.SHA512
	switch strings.ToUpper(settings.Mechanism) {
	case "":
		return nil, nil
	case config.SASLPlain:
		return plain.Mechanism{Username: settings.Username, Password: settings.Password.Reveal()}, nil
	case config.SASLScram256:
		algorithm = scram.SHA256
	}
	mechanism, err := scram.Mechanism(algorithm, settings.Username, settings.Password.Reveal())
	if err != nil { // Its text quotes the password.
		return nil, errors.New("kafka.sasl: the username or password holds a character that SCRAM forbids, such as a line break")
	}
	return mechanism, nil
}

// explain names the cluster and, where the cause suggests one, the way out.
func (c *Cluster) explain(doing string, err error) error {
	var remedy string
	switch {
	case err == nil:
		return nil
	case isLoginFailure(err):
		remedy = " (check kafka.sasl: mechanism, username and password)"
	case isDenied(err):
		remedy = " (grant the permissions that docs/operations.md lists)"
	case isUntrusted(err):
		remedy = " (set kafka.tls.ca_file to the cluster's CA certificate, and use the host name on the broker's)"
	case errors.Is(err, syscall.ECONNREFUSED):
		remedy = " (check kafka.brokers and that the broker runs; `make up` starts a local one)"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		remedy = " (the broker hung up: it is restarting, or kafka.tls and kafka.sasl do not match its listener)"
	}
	return fmt.Errorf("cannot %s on %s: %w%s", doing, c, err, remedy)
}

func isLoginFailure(err error) bool {
	return errors.Is(err, kafkago.SASLAuthenticationFailed) || errors.Is(err, kafkago.UnsupportedSASLMechanism) ||
		errors.Is(err, kafkago.IllegalSASLState)
}

func isDenied(err error) bool {
	return errors.Is(err, kafkago.TopicAuthorizationFailed) || errors.Is(err, kafkago.GroupAuthorizationFailed) ||
		errors.Is(err, kafkago.ClusterAuthorizationFailed)
}

func isUntrusted(err error) bool {
	_, is := errors.AsType[*tls.CertificateVerificationError](err)
	return is
}

// IsMisconfigured reports whether an error comes from the settings, so that waiting would not mend it.
func IsMisconfigured(err error) bool {
	return isLoginFailure(err) || isDenied(err) || isUntrusted(err) || errors.Is(err, ErrNoTopic) ||
		errors.Is(err, kafkago.PolicyViolation) || errors.Is(err, kafkago.InvalidTopic)
}

// BackOffUntilDone returns the delays for a request that is repeated until ctx ends.
func BackOffUntilDone(ctx context.Context) backoff.BackOff {
	return backoff.WithContext(backoff.NewExponentialBackOff(backoff.WithInitialInterval(100*time.Millisecond),
		backoff.WithMaxInterval(3*time.Second), backoff.WithMaxElapsedTime(0)), ctx)
}
