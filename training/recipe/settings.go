package recipe

import _ "embed"

// Settings is the YAML that the default model was trained with.
//
//go:embed settings.yaml
var Settings []byte

// Scored names the dev splits that the model card reports. "a+b" is two taken as one.
var Scored = []string{"ud-ewt", "wikievents", "m2e2", "re3d+redocred", "uner-ewt", "wnut17", "sentences"}
