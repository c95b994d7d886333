package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"
)

// Watches are the alerts. They reload.
type Watches []AlertWatch

// AlertWatch picks incidents and names the webhook that is told of them. An
// incident must meet each condition that is set, and any one value of a list.
type AlertWatch struct {
	// Name is what the alerts that were sent are remembered by.
	Name string `yaml:"name"`
	// Types holds types and subtypes, in any letter case.
	Types      []string  `yaml:"types"`
	Countries  []Country `yaml:"countries"`
	Names      []string  `yaml:"names"`
	MinKilled  int       `yaml:"min_killed"`
	MinInjured int       `yaml:"min_injured"`
	MinSites   int       `yaml:"min_sites"`
	// MaxAge, unless it is 0, is how long ago an incident's latest report may have been published.
	MaxAge time.Duration `yaml:"max_age"`

	URL Secret `yaml:"url"`
	// Format is json, which is the default, or slack.
	Format string `yaml:"format"`
}

// IsSlack reports whether the webhook takes Slack's messages.
func (w AlertWatch) IsSlack() bool { return strings.EqualFold(w.Format, "slack") }

// Country is an ISO 3166-1 alpha-2 code.
type Country string

// UnmarshalText also takes a code of three letters, and "UK".
func (c *Country) UnmarshalText(text []byte) error {
	region, err := language.ParseRegion(strings.TrimSpace(string(text)))
	if region = region.Canonicalize(); err != nil || !region.IsCountry() {
		return errors.New("expected a country's ISO code, such as PK for Pakistan")
	}
	*c = Country(region.String())
	return nil
}

const maxWatchName = 200

// validate quotes no value, since any may be the URL under a wrong key.
func (list Watches) validate() error {
	var rules []settingRule
	for i, w := range list {
		key := func(name string) string { return fmt.Sprintf("watches[%d].%s", i, name) }
		address, err := url.Parse(w.URL.Reveal())
		isWeb := err == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Hostname() != ""
		isBlank := func(text string) bool {
			return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		}
		rules = append(rules, []settingRule{
			{key("name"), !isBlank(w.Name) && len(w.Name) <= maxWatchName && !strings.Contains(w.Name, "://"), "must be a few words that say what the watch is for"},
			{key("name"), !slices.ContainsFunc(list[:i], func(other AlertWatch) bool { return other.Name == w.Name }), "is that of an earlier watch: give each its own"},
			{key("types"), !slices.ContainsFunc(w.Types, isBlank), "has an empty entry"},
			{key("countries"), !slices.Contains(w.Countries, ""), "has an empty entry"},
			{key("names"), !slices.ContainsFunc(w.Names, isBlank), "has an empty entry"},
			{key("min_killed"), w.MinKilled >= 0, "must be 0 or more"},
			{key("min_injured"), w.MinInjured >= 0, "must be 0 or more"},
			{key("min_sites"), w.MinSites >= 0, "must be 0 or more"},
			{key("max_age"), w.MaxAge >= 0, "must be 0s or more"},
			{key("url"), isWeb, "must be the webhook's address, starting with https:// or http://"},
			{key("format"), w.Format == "" || w.IsSlack() || strings.EqualFold(w.Format, "json"), "must be json or slack"},
		}...)
	}
	return brokenRules(rules)
}
