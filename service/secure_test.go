//go:build servers

package service

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"hash"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
	"factmill/deploy/local/servertest"
)

const user, password = "mill", "correct-horse"

// writeCertificate saves a self-signed certificate for 127.0.0.1, alone and together with its key.
func writeCertificate(t *testing.T, dir string) (caFile, keyStore string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	servertest.Must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "broker"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	servertest.Must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	servertest.Must(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	caFile, keyStore = filepath.Join(dir, "ca.pem"), filepath.Join(dir, "broker.pem")
	servertest.Must(t, os.WriteFile(caFile, certificate, 0o600))
	servertest.Must(t, os.WriteFile(keyStore, append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), certificate...), 0o600))
	return caFile, keyStore
}

// newSecureFixture starts a broker on which the service needs TLS, a client
// certificate, a login and permissions. The test itself uses a plain listener.
func newSecureFixture(t *testing.T) *fixture {
	own := servertest.NewOwn(t)
	secure := fmt.Sprint("127.0.0.1:", servertest.FreePort(t))
	caFile, keyStore := writeCertificate(t, own.Dir)
	own.SetBroker(fmt.Sprintf(`
listeners=PLAINTEXT://%[1]s,SASL_SSL://%[2]s,CONTROLLER://127.0.0.1:%[3]d
advertised.listeners=PLAINTEXT://%[1]s,SASL_SSL://%[2]s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
ssl.keystore.type=PEM
ssl.keystore.location=%[4]s
ssl.truststore.type=PEM
ssl.truststore.location=%[5]s
listener.name.sasl_ssl.ssl.client.auth=required
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_%[6]s="%[7]s";
listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:ANONYMOUS
`, own.Broker, secure, own.ControllerPort, keyStore, caFile, user, password))
	own.Up("kafka")

	f := newFixtureOn(t, own.Broker)
	for mechanism, digest := range map[kafkago.ScramMechanism]func() hash.Hash{kafkago.ScramMechanismSha256: sha256.New, kafkago.ScramMechanismSha512: sha512.New} {
		salt := []byte(rand.Text())
		salted, err := pbkdf2.Key(digest, password, salt, 4096, digest().Size())
		servertest.Must(t, err)
		reply, err := f.broker.AlterUserScramCredentials(t.Context(), &kafkago.AlterUserScramCredentialsRequest{
			Upsertions: []kafkago.UserScramCredentialsUpsertion{{Name: user, Mechanism: mechanism, Iterations: 4096, Salt: salt, SaltedPassword: salted}},
		})
		servertest.Must(t, err)
		servertest.Must(t, reply.Results[0].Error)
	}
	f.config.Kafka.Brokers = []string{secure}
	f.config.Kafka.TLS = config.KafkaTLS{CAFile: caFile, CertFile: keyStore, KeyFile: keyStore}
	f.config.Kafka.SASL = config.KafkaSASL{Mechanism: config.SASLScram512, Username: user, Password: config.NewSecret(password)}
	return f
}

func (f *fixture) allow(operation kafkago.ACLOperationType, kind kafkago.ResourceType, name string) {
	reply, err := f.broker.CreateACLs(f.t.Context(), &kafkago.CreateACLsRequest{ACLs: []kafkago.ACLEntry{{
		ResourceType: kind, ResourceName: name, ResourcePatternType: kafkago.PatternTypePrefixed,
		Principal: "User:" + user, Host: "*", Operation: operation, PermissionType: kafkago.ACLPermissionTypeAllow,
	}}})
	servertest.Must(f.t, err)
	servertest.Must(f.t, errors.Join(reply.Errors...))
}

// awaitCheck waits until Check reports a fault with the given text, or none for "".
func (f *fixture) awaitCheck(cfg config.Config, want string) {
	f.t.Helper()
	servertest.Eventually(f.t, func() (faults error) {
		for finding := range Check(f.t.Context(), cfg, func() (Model, error) { return f.model, nil }) {
			faults = errors.Join(faults, finding.Err)
		}
		if text := fmt.Sprint(faults); strings.Contains(text, "horse") {
			f.t.Errorf("a password shows in %q", text)
		} else if want != "" && !strings.Contains(text, want) {
			return fmt.Errorf("got %q, want a fault with %q", text, want)
		} else if want != "" {
			return nil
		}
		return faults
	})
}

func TestTLSWithSASLAndPermissions(t *testing.T) {
	t.Parallel()
	f := newSecureFixture(t)
	letters, group := f.config.Kafka.DeadLetterTopic, f.config.Kafka.Group

	f.awaitCheck(f.config, "hidden from mill")
	f.allow(kafkago.ACLOperationTypeDescribe, kafkago.ResourceTypeTopic, f.topic)
	f.awaitCheck(f.config, "Group Authorization Failed")
	f.allow(kafkago.ACLOperationTypeDescribe, kafkago.ResourceTypeGroup, group)
	f.awaitCheck(f.config, "cannot read "+f.topic)
	f.allow(kafkago.ACLOperationTypeRead, kafkago.ResourceTypeTopic, f.topic)
	f.awaitCheck(f.config, "cannot join group")
	f.allow(kafkago.ACLOperationTypeRead, kafkago.ResourceTypeGroup, group)
	f.awaitCheck(f.config, "cannot create topic")
	f.broker.Create(letters, 1)
	f.allow(kafkago.ACLOperationTypeRead, kafkago.ResourceTypeTopic, letters)
	f.awaitCheck(f.config, "cannot write to topic")
	f.allow(kafkago.ACLOperationTypeWrite, kafkago.ResourceTypeTopic, letters)
	f.awaitCheck(f.config, "")

	for way, spoil := range map[string]func(*config.Kafka){
		"check kafka.sasl":      func(k *config.Kafka) { k.SASL.Password = config.NewSecret("wrong-horse") },
		"set kafka.tls.ca_file": func(k *config.Kafka) { k.TLS.CAFile = "" },
		"match its listener":    func(k *config.Kafka) { k.TLS = config.KafkaTLS{} },
	} {
		spoilt := f.config
		spoil(&spoilt.Kafka)
		f.awaitCheck(spoilt, way)
	}

	mechanisms := []string{config.SASLPlain, config.SASLScram256, config.SASLScram512}
	for _, mechanism := range mechanisms {
		f.config.Kafka.SASL.Mechanism = mechanism
		f.put(post(mechanism, "Ana left."), `{"broken`)
		f.run(Job{}, Counts{Indexed: 1, DeadLetter: 1})
	}
	f.expectDocuments("documents", mechanisms...)
	f.run(Job{Replay: true}, Counts{DeadLetter: len(mechanisms)})
	if got := f.letters(); len(got) != len(mechanisms) {
		t.Errorf("letters: %v", got)
	}

	f.config.Output.Topic = f.broker.Reserve()
	f.awaitCheck(f.config, "it takes Write on that topic, and Create")
	f.broker.Create(f.config.Output.Topic, 1)
	f.allow(kafkago.ACLOperationTypeWrite, kafkago.ResourceTypeTopic, f.config.Output.Topic)
	f.awaitCheck(f.config, "")
	f.run(Job{Reanalysis: &Reanalysis{}}, Counts{Indexed: len(mechanisms)})
	if values, _ := f.compacted(f.config.Output.Topic); len(values) != len(mechanisms) {
		t.Errorf("the output topic holds %v", values)
	}
}
