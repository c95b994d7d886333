package recipe

import (
	"embed"
	"fmt"
)

// The models that the recipe trains. Large teaches Base.
const (
	Base  = "base"
	Large = "large"
)

//go:embed *.yaml
var settingsFiles embed.FS

// Settings returns the YAML that one of the models is trained with.
func Settings(model string) ([]byte, error) {
	text, err := settingsFiles.ReadFile(model + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("there is no recipe %q: use %s or %s", model, Base, Large)
	}
	return text, nil
}

// Scored names the dev splits that docs/evaluation.md reports. "a+b" is two taken as one.
var Scored = []string{"real", "ud-ewt", "wikievents", "wikievents-unsaid", "m2e2", "re3d+redocred", "uner-ewt", "wnut17", "uw"}

// Calibrating names the split that confidences and thresholds are fitted to. It is fully labelled, and none of the Scored.
const Calibrating = "world-news"
