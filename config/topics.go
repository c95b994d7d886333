package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Limits on input. They sit well above real articles and posts: 4 MiB is about
// 700,000 words.
const (
	// MaxRecordBytes bounds a Kafka value, a line or row of a file, and a text or HTML file.
	MaxRecordBytes = 4 << 20
	// MaxFieldBytes bounds an author, a site, a URL and a passed-through value.
	MaxFieldBytes = 4 << 10
)

// Topic is a Kafka topic and the way to read its records.
type Topic struct {
	Name string `yaml:"name"`
	// Domain names the kind of text, such as news or forum. It is copied to every row, and chooses the adapted model.
	Domain string `yaml:"domain"`
	// Mapping overrides the usual field names.
	Mapping Mapping `yaml:"mapping"`
	// Fields are copied to every row: each name gets the value at a path in the record.
	Fields map[string]string `yaml:"fields"`
	// DateLayout is a Go time layout, such as "2/1/2006", for dates that would be ambiguous.
	DateLayout string `yaml:"date_layout"`
	// Live says that documents arrive as they are published, so an undated one may take its record's timestamp.
	Live bool `yaml:"live"`
}

// Mapping gives the path of each part of a document in a JSON record or CSV
// row, such as "article.body" or "authors.0.name". A part without a path is
// looked for under its usual names.
type Mapping struct {
	ID        string `yaml:"id"`
	Title     string `yaml:"title"`
	Text      string `yaml:"text"`
	URL       string `yaml:"url"`
	Author    string `yaml:"author"`
	Site      string `yaml:"site"`
	Published string `yaml:"published"`
	Updated   string `yaml:"updated"`
}

// Topics are the topics that the service consumes.
type Topics []Topic

func defaultTopics() Topics {
	return Topics{{Name: "news", Domain: "news"}, {Name: "forum", Domain: "forum"}}
}

// Names returns the name of each topic.
func (t Topics) Names() []string {
	names := make([]string, len(t))
	for i, topic := range t {
		names[i] = topic.Name
	}
	return names
}

// Named returns the topic of that name, or else one with no mapping.
func (t Topics) Named(name string) Topic {
	if i := slices.Index(t.Names(), name); i >= 0 {
		return t[i]
	}
	return Topic{Name: name}
}

// Of returns the topics of a domain.
func (t Topics) Of(domain string) Topics {
	return slices.DeleteFunc(slices.Clone(t), func(topic Topic) bool { return topic.Domain != domain })
}

var (
	topicName        = regexp.MustCompile(`^[A-Za-z0-9._-]{1,249}$`)
	passThroughField = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,63}$`)
)

func (t Topics) validate() error {
	if len(t) == 0 {
		return errors.New("topics is empty: list at least one, or leave the key out to get news and forum")
	}
	names := t.Names()
	for i, topic := range t {
		if !topicName.MatchString(topic.Name) {
			return fmt.Errorf("topics: %q is no Kafka topic name: use 1 to 249 letters, digits, dots, hyphens and underscores", topic.Name)
		}
		if slices.Contains(names[:i], topic.Name) {
			return fmt.Errorf("topics: %q is listed twice: keep one", topic.Name)
		}
		if err := topic.validate(); err != nil {
			return fmt.Errorf("topic %q: %w", topic.Name, err)
		}
	}
	return nil
}

func (t Topic) validate() error {
	for name, path := range t.Fields {
		if !passThroughField.MatchString(name) {
			return fmt.Errorf("fields: %q cannot name a field: start with a letter and use letters, digits and underscores", name)
		}
		if path == "" {
			return fmt.Errorf("fields: %q has no path: give its place in the record, such as meta.%s", name, name)
		}
	}
	if t.DateLayout != "" && !strings.Contains(t.DateLayout, "06") {
		return fmt.Errorf(`date_layout %q has no year: write 2 January 2006, 15:04:05 as your records would, such as "2/1/2006"`, t.DateLayout)
	}
	return nil
}
