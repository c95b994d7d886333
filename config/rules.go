package config

import (
	"errors"
	"fmt"
)

// settingRule is one row of a section's validation table.
type settingRule struct {
	key    string
	holds  bool
	reason string
}

// brokenRules reports every rule that does not hold, so that one run shows all there is to mend.
func brokenRules(rules []settingRule) error {
	var broken []error
	for _, rule := range rules {
		if !rule.holds {
			broken = append(broken, fmt.Errorf("%s %s", rule.key, rule.reason))
		}
	}
	return errors.Join(broken...)
}
