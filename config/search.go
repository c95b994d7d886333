package config

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"time"
)

// Search configures the Elasticsearch or OpenSearch cluster and the indices on it.
type Search struct {
	Addresses []string `yaml:"addresses"`
	// APIKey is the key in its encoded form. Give it, or Username and Password.
	APIKey   Secret `yaml:"api_key"`
	Username string `yaml:"username"`
	Password Secret `yaml:"password"`
	// CAFile holds the PEM certificates to trust in place of the system's.
	CAFile string `yaml:"ca_file"`
	// Timeout bounds one request.
	Timeout time.Duration `yaml:"timeout"`

	// Prefix starts the name of every index and alias.
	Prefix string `yaml:"prefix"`
	// Generation names the indices to write. Empty means whichever are live.
	Generation string `yaml:"generation"`
	// Shards and Replicas apply to each index when it is created. A cluster
	// with too few nodes keeps as many replicas as it can hold.
	Shards   int `yaml:"shards"`
	Replicas int `yaml:"replicas"`

	Bulk   Bulk   `yaml:"bulk"`
	Kibana Kibana `yaml:"kibana"`
}

// Bulk sizes the writes. It can change while the service runs.
type Bulk struct {
	// Documents is the most documents that are written together.
	Documents int `yaml:"documents"`
	// Size bounds one request; a larger row travels alone.
	Size Size `yaml:"size"`
	// Wait is how long a document waits for others to join it.
	Wait time.Duration `yaml:"wait"`
}

// Kibana is where the dashboard goes. It shares the cluster's credentials and CA file.
type Kibana struct {
	// Address may be empty: a local cluster's Kibana is then looked for on its usual port.
	Address string `yaml:"address"`
	// Space is empty for the default space.
	Space string `yaml:"space"`
}

func defaultSearch() Search {
	return Search{
		Addresses: []string{"http://127.0.0.1:9200"},
		Timeout:   30 * time.Second,
		Prefix:    "factmill",
		Shards:    1,
		Replicas:  1,
		Bulk:      Bulk{Documents: 200, Size: 4 * MiB, Wait: 10 * time.Millisecond},
	}
}

var indexNamePart = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,99}$`)

const indexNameRule = "cannot be part of an index name: use up to 100 lower-case letters, digits, hyphens and underscores, with a letter or digit first"

func (s Search) validate() error {
	faults := []error{brokenRules([]settingRule{
		{"search.addresses", len(s.Addresses) > 0, "is empty: list at least one, such as http://127.0.0.1:9200"},
		{"search.api_key", !s.APIKey.IsSet() || s.Username == "", "and search.username are both set: keep one"},
		{"search.username", s.Password.IsSet() == (s.Username != ""), "and search.password go together: give both or neither"},
		{"search.timeout", s.Timeout > 0, "must be above zero, such as 30s"},
		{"search.prefix", indexNamePart.MatchString(s.Prefix), indexNameRule},
		{"search.generation", s.Generation == "" || indexNamePart.MatchString(s.Generation), indexNameRule},
		{"search.shards", s.Shards >= 1, "must be at least 1"},
		{"search.replicas", s.Replicas >= 0, "cannot be negative"},
		{"search.bulk.documents", s.Bulk.Documents >= 1, "must be at least 1"},
		{"search.bulk.size", s.Bulk.Size >= KiB, "must be at least 1KiB: give it a unit, such as 4MiB"},
		{"search.bulk.wait", s.Bulk.Wait >= 0, "cannot be negative"},
	})}
	for i, address := range s.Addresses {
		if err := checkHTTPAddress(address); err != nil {
			faults = append(faults, fmt.Errorf("search.addresses: entry %d %w", i+1, err))
		}
	}
	if err := checkHTTPAddress(s.Kibana.Address); err != nil && s.Kibana.Address != "" {
		faults = append(faults, fmt.Errorf("search.kibana.address %w", err))
	}
	return errors.Join(faults...)
}

// checkHTTPAddress never repeats the address, which may hold a password.
func checkHTTPAddress(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.RawQuery != "":
		return errors.New("is not an address: write it as http://HOST:PORT or https://HOST:PORT")
	case u.User != nil:
		return errors.New("holds credentials, which would show in logs: move them to search.username and search.password")
	}
	return nil
}
