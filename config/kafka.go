package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"
)

// Kafka says how to reach the cluster and how to consume from it.
type Kafka struct {
	Brokers []string `yaml:"brokers"`
	// Group is the consumer group. Replicas that share it share the partitions.
	Group string `yaml:"group"`
	// Start is where a group begins in a partition that it has never read: earliest or latest.
	Start string `yaml:"start"`
	// DeadLetterTopic takes the records that cannot be used. It is created if missing.
	DeadLetterTopic string `yaml:"dead_letter_topic"`
	// ErasureTopic remembers what `factmill delete` erased. Config.ErasureTopic has its default.
	ErasureTopic string `yaml:"erasure_topic"`
	// SessionTimeout is how long the partitions of a crashed replica wait for
	// another. It also bounds the drain on SIGTERM, and half of it that on a rebalance.
	SessionTimeout time.Duration `yaml:"session_timeout"`
	TLS            KafkaTLS      `yaml:"tls"`
	SASL           KafkaSASL     `yaml:"sasl"`
}

// ErasureTopic is named after the indices by default, since an erasure belongs to them and to no one group.
func (c Config) ErasureTopic() string {
	return cmp.Or(c.Kafka.ErasureTopic, c.Search.Prefix+"-erasures")
}

// KafkaTLS encrypts the connections. Naming any file turns it on.
type KafkaTLS struct {
	Enabled bool `yaml:"enabled"`
	// CAFile replaces the system's certificate authorities.
	CAFile string `yaml:"ca_file"`
	// CertFile and KeyFile identify the client to a broker that asks.
	CertFile string `yaml:"cert_file"`
	KeyFile  string `yaml:"key_file"`
}

// On reports whether connections are encrypted.
func (t KafkaTLS) On() bool { return t != KafkaTLS{} }

// KafkaSASL logs in to the brokers.
type KafkaSASL struct {
	// Mechanism is PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, in any letter case.
	Mechanism string `yaml:"mechanism"`
	Username  string `yaml:"username"`
	Password  Secret `yaml:"password"`
}

// The SASL mechanisms, as Kafka spells them.
const (
	SASLPlain    = "PLAIN"
	SASLScram256 = "SCRAM-SHA-256"
	SASLScram512 = "SCRAM-SHA-512"
)

func defaultKafka() Kafka {
	return Kafka{
		Brokers:         []string{"127.0.0.1:9092"},
		Group:           "factmill",
		Start:           "earliest",
		DeadLetterTopic: "factmill-dead-letters",
		SessionTimeout:  30 * time.Second,
	}
}

// StartsAtLatest reports whether a new group leaves out the records that are already there.
func (k Kafka) StartsAtLatest() bool { return strings.EqualFold(k.Start, "latest") }

func (k Kafka) validate() error {
	for _, broker := range k.Brokers {
		// The value is not shown: a URL given by mistake may hold a password.
		if _, port, err := net.SplitHostPort(broker); err != nil || port == "" || strings.ContainsAny(broker, "/@") {
			return errors.New("kafka.brokers: write each broker as host:port with no scheme, such as 127.0.0.1:9092")
		}
	}
	switch {
	case len(k.Brokers) == 0:
		return errors.New("kafka.brokers is empty: list at least one host:port")
	case k.Group == "":
		return errors.New("kafka.group is empty: name the consumer group that the replicas share")
	case !k.StartsAtLatest() && !strings.EqualFold(k.Start, "earliest"):
		return fmt.Errorf("kafka.start is %q: use earliest or latest", k.Start)
	case !topicName.MatchString(k.DeadLetterTopic):
		return fmt.Errorf("kafka.dead_letter_topic: %q is no Kafka topic name: use letters, digits, dots, hyphens and underscores", k.DeadLetterTopic)
	case k.ErasureTopic != "" && !topicName.MatchString(k.ErasureTopic):
		return fmt.Errorf("kafka.erasure_topic: %q is no Kafka topic name: use letters, digits, dots, hyphens and underscores", k.ErasureTopic)
	case k.SessionTimeout < time.Second || k.SessionTimeout > 30*time.Minute:
		return fmt.Errorf("kafka.session_timeout is %v: brokers usually accept 6s to 30m", k.SessionTimeout)
	case (k.TLS.CertFile == "") != (k.TLS.KeyFile == ""):
		return errors.New("kafka.tls needs cert_file and key_file together, or neither")
	}
	return k.SASL.validate()
}

func (s KafkaSASL) validate() error {
	switch {
	case s == KafkaSASL{}:
		return nil
	case !slices.Contains([]string{SASLPlain, SASLScram256, SASLScram512}, strings.ToUpper(s.Mechanism)):
		return fmt.Errorf("kafka.sasl.mechanism is %q: use %s, %s or %s", s.Mechanism, SASLPlain, SASLScram256, SASLScram512)
	case s.Username == "" || !s.Password.IsSet():
		return errors.New("kafka.sasl needs a username and a password")
	}
	return nil
}
