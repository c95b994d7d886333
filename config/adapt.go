package config

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// Adapt says how the extractor adapts to the domains that topics name.
type Adapt struct {
	Enabled bool `yaml:"enabled"`
	// Source is the domain that the model already knows, and Targets are those to adapt to.
	Source  string   `yaml:"source"`
	Targets []string `yaml:"targets"`
	// Teacher is a model folder, or "large". Empty means the large model for the default one, and none for any other.
	Teacher string `yaml:"teacher"`
	// Dir holds this replica's buffers, and its copies of the model versions.
	Dir string `yaml:"dir"`
	// Share is the part of a replica's compute that training may take.
	Share float64 `yaml:"share"`
	// Interval is the least time between two rounds of a domain.
	Interval time.Duration `yaml:"interval"`
	// Keep is how many versions of a domain are kept.
	Keep int `yaml:"keep"`
	// SourceLabels is a labelled file of the source, and TargetLabels has one for any target.
	SourceLabels string            `yaml:"source_labels"`
	TargetLabels map[string]string `yaml:"target_labels"`

	Buffer AdaptBuffer `yaml:"buffer"`
	Method AdaptMethod `yaml:"method"`
}

// AdaptBuffer bounds a domain's buffer, in sentences.
type AdaptBuffer struct {
	Sentences int `yaml:"sentences"`
	// Least is how many a round needs.
	Least int `yaml:"least"`
	// AuthorShare and SiteShare are the most of the buffer that one of them may take.
	AuthorShare float64 `yaml:"author_share"`
	SiteShare   float64 `yaml:"site_share"`
}

// AdaptMethod is what a round does.
type AdaptMethod struct {
	Steps int `yaml:"steps"`
	// Graph and Lambda are IrDA's.
	Graph  string  `yaml:"graph"`
	Lambda float64 `yaml:"lambda"`
}

// Graphs are those that IrDA has.
var Graphs = []string{"chain", "full", "none", "pair-dom", "pair-task"}

func defaultAdapt() Adapt {
	return Adapt{
		Enabled: true, Source: "news", Targets: []string{"forum"}, Share: 0.1, Interval: 6 * time.Hour, Keep: 5,
		Buffer: AdaptBuffer{Sentences: 20_000, Least: 2000, AuthorShare: 0.01, SiteShare: 0.5},
		Method: AdaptMethod{Steps: 100, Graph: "chain", Lambda: 0.3},
	}
}

// AdaptDir returns adapt.dir, or else a folder for the consumer group among the user's state.
func (c Config) AdaptDir() (string, error) {
	if c.Adapt.Dir != "" {
		return c.Adapt.Dir, nil
	}
	state := os.Getenv("XDG_STATE_HOME")
	if state == "" {
		home, err := os.UserHomeDir()
		if account, unknown := user.Current(); err != nil && unknown == nil { // many service managers set no HOME
			home = account.HomeDir
		} else if err != nil {
			return "", fmt.Errorf("adapt.dir is not set, and %w", err)
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "factmill", "group-"+url.PathEscape(c.Kafka.Group)), nil
}

// AdaptedDomains returns the targets that some topic has.
func (c Config) AdaptedDomains() []string {
	return slices.DeleteFunc(slices.Clone(c.Adapt.Targets), func(domain string) bool { return len(c.Topics.Of(domain)) == 0 })
}

// domainName also makes a safe name for a folder.
var domainName = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]{0,63}$`)

func (a Adapt) validate(topics Topics) error {
	const nameRule = "takes domains named with letters, digits, hyphens and underscores"
	isShare := func(share float64) bool { return share > 0 && share <= 1 }
	rules := []settingRule{
		{"adapt.source", domainName.MatchString(a.Source), nameRule},
		{"adapt.source", !slices.Contains(a.Targets, a.Source), "is also among adapt.targets: keep one"},
		{"adapt.share", isShare(a.Share), "must be above 0 and at most 1, such as 0.1"},
		{"adapt.interval", a.Interval >= 0, "cannot be negative"},
		{"adapt.keep", a.Keep >= 2, "must be at least 2, so that there is a version to go back to"},
		{"adapt.buffer.sentences", a.Buffer.Sentences >= 100 && a.Buffer.Sentences <= 1_000_000, "must be 100 to 1000000"},
		{"adapt.buffer.least", a.Buffer.Least >= 50 && a.Buffer.Least <= a.Buffer.Sentences, "must be at least 50, and at most adapt.buffer.sentences"},
		{"adapt.buffer.author_share", isShare(a.Buffer.AuthorShare), "must be above 0 and at most 1"},
		{"adapt.buffer.site_share", isShare(a.Buffer.SiteShare), "must be above 0 and at most 1"},
		{"adapt.method.steps", a.Method.Steps >= 1, "must be at least 1"},
		{"adapt.method.graph", slices.Contains(Graphs, a.Method.Graph), fmt.Sprint("must be one of ", Graphs)},
		{"adapt.method.lambda", a.Method.Lambda >= 0, "cannot be negative"},
	}
	// The default target may be absent: a config that has only news is right as it is.
	chosen := !slices.Equal(a.Targets, defaultAdapt().Targets)
	for i, domain := range a.Targets {
		rules = append(rules,
			settingRule{"adapt.targets", domainName.MatchString(domain), nameRule},
			settingRule{"adapt.targets", !slices.Contains(a.Targets[:i], domain), fmt.Sprintf("has %q twice", domain)},
			settingRule{"adapt.targets", !chosen || len(topics.Of(domain)) > 0, fmt.Sprintf("has %q, and no topic has that domain", domain)})
	}
	for _, domain := range slices.Sorted(maps.Keys(a.TargetLabels)) {
		rules = append(rules, settingRule{"adapt.target_labels", slices.Contains(a.Targets, domain), fmt.Sprintf("has %q, which is not among adapt.targets", domain)})
	}
	return brokenRules(rules)
}
