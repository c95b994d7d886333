//go:build servers

// Package system tests the built program, with its shipped weights, on real servers.
package system

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"factmill/deploy/local/servertest"
)

var binary = flag.String("binary", "", "test this factmill instead of building one")

func TestMain(m *testing.M) {
	if flag.Parse(); *binary == "" {
		dir, err := os.MkdirTemp("", "factmill-build-")
		if err != nil {
			log.Fatal(err)
		}
		defer os.RemoveAll(dir)
		*binary = filepath.Join(dir, "factmill")
		if output, err := exec.Command("go", "build", "-o", *binary, "factmill/cmd/factmill").CombinedOutput(); err != nil {
			log.Fatalf("building factmill: %v\n%s", err, output)
		}
	}
	m.Run()
}

// program is factmill with a config file.
type program struct {
	t      testing.TB
	config string
}

func newProgram(t testing.TB, config string) program {
	p := program{t, filepath.Join(t.TempDir(), "factmill.yaml")}
	p.configure(config)
	return p
}

func (p program) configure(config string) {
	servertest.Must(p.t, os.WriteFile(p.config, []byte(config), 0o600))
}

func (p program) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), *binary, append(args, "--config", p.config)...)
	cmd.Dir, cmd.Env = servertest.Root(), append(os.Environ(), "XDG_STATE_HOME="+filepath.Dir(p.config))
	return cmd
}

// run returns the standard output of a command that must succeed.
func (p program) run(args ...string) string {
	p.t.Helper()
	var logs bytes.Buffer
	cmd := p.command(args...)
	cmd.Stderr = &logs
	output, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("factmill %s: %v\n%s%s", strings.Join(args, " "), err, output, &logs)
	}
	return string(output)
}

// replica is `factmill run`, which a test may stop and start again.
type replica struct {
	program
	address string
	log     *os.File
	cmd     *exec.Cmd
}

func (p program) startReplica() *replica {
	log, err := os.Create(filepath.Join(p.t.TempDir(), "log"))
	servertest.Must(p.t, err)
	r := &replica{program: p, address: fmt.Sprint("127.0.0.1:", servertest.FreePort(p.t)), log: log}
	r.start()
	p.t.Cleanup(func() {
		_ = r.cmd.Wait() // The end of the test's context has killed it.
		if text := r.logged(); p.t.Failed() {
			p.t.Logf("the replica on %s logged:\n%s", r.address, text[max(0, len(text)-6000):])
		}
		servertest.Must(p.t, log.Close())
	})
	return r
}

func (r *replica) start() {
	r.cmd = r.command("run", "--listen", r.address)
	r.cmd.Stderr = r.log
	servertest.Must(r.t, r.cmd.Start())
}

func (r *replica) signal(signal syscall.Signal) { servertest.Must(r.t, r.cmd.Process.Signal(signal)) }

// kill also finds out whether the replica had ended by itself.
func (r *replica) kill() {
	r.t.Helper()
	r.signal(syscall.SIGKILL)
	if err := r.cmd.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
		r.t.Fatalf("the replica ended before it was killed: %v", err)
	}
}

func (r *replica) terminate() {
	r.t.Helper()
	r.signal(syscall.SIGTERM)
	servertest.Must(r.t, r.cmd.Wait())
}

func (r *replica) logged() string {
	text, err := os.ReadFile(r.log.Name())
	servertest.Must(r.t, err)
	return string(text)
}

// await returns the body of a path once it answers 200.
func (r *replica) await(path string) string {
	r.t.Helper()
	return servertest.AwaitPage(r.t, r.address+path, http.StatusOK, "")
}

// metric sums the series whose lines start with a prefix.
func (r *replica) metric(prefix string) (sum float64) {
	r.t.Helper()
	for line := range strings.Lines(r.await("/metrics")) {
		if fields := strings.Fields(line); strings.HasPrefix(line, prefix) {
			value, err := strconv.ParseFloat(fields[len(fields)-1], 64)
			servertest.Must(r.t, err)
			sum += value
		}
	}
	return sum
}
