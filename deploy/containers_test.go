// Package deploy has the tests of the container files, as far as they go without a container engine.
package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/ingest/record"
	"factmill/sinks/kibana"
)

type service struct {
	Build               map[string]string
	Platform            string
	Entrypoint, Command []string
	Environment         map[string]any
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	servertest.Must(t, err)
	return string(text)
}

func services(t *testing.T) map[string]service {
	var compose struct{ Services map[string]service }
	servertest.Must(t, yaml.Unmarshal([]byte(read(t, "compose.yaml")), &compose))
	return compose.Services
}

func TestOurImagesNameTheirPlatform(t *testing.T) {
	for line := range strings.Lines(read(t, "Containerfile")) {
		if strings.HasPrefix(line, "FROM") && !strings.Contains(line, "--platform=linux/amd64") {
			t.Error(line)
		}
	}
	for name, s := range services(t) {
		if (s.Build != nil) != (s.Platform == "linux/amd64") {
			t.Errorf("%s is built from %v for %q", name, s.Build, s.Platform)
		}
	}
}

func TestTheDemoOpensOnADashboardThatShowsItsSamples(t *testing.T) {
	all, fed := services(t), t.TempDir()
	objects, err := kibana.Export(config.Default().Search.Prefix)
	servertest.Must(t, err)
	route, _ := all["kibana"].Environment["SERVER_DEFAULTROUTE"].(string)
	if !strings.Contains(string(objects), `"type":"dashboard","id":"`+filepath.Base(route)+`"`) || !strings.Contains(string(objects), `"now-30d"`) {
		t.Errorf("%q is not the dashboard, or that no longer shows 30 days", route)
	}

	// In the program's place, a script keeps what each topic is fed.
	servertest.Must(t, os.WriteFile(filepath.Join(fed, "factmill"), []byte("#!/bin/sh\ncat >\"$FED/$2\"\n"), 0o700))
	samples := all["samples"]
	cmd := exec.Command(samples.Entrypoint[0], samples.Entrypoint[1], strings.ReplaceAll(samples.Command[0], "$$", "$"))
	cmd.Dir, cmd.Env = "../samples", append(os.Environ(), "FED="+fed, "PATH="+fed+":"+os.Getenv("PATH"))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, topic := range config.Default().Topics {
		for _, line := range strings.Split(strings.TrimSpace(read(t, filepath.Join(fed, topic.Name))), "\n") {
			doc, err := record.NewDecoder(topic).Decode(record.Record{Value: []byte(line)})
			servertest.Must(t, err)
			if age := time.Since(doc.Published); age < 0 || age > 48*time.Hour {
				t.Errorf("%s was published %v ago", doc.ID, age)
			}
		}
	}
}
