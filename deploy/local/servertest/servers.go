// Package servertest helps tests that use the real local servers: the pair that
// `make up` starts, or one of a test's own. Everything that it creates has a
// unique name and is removed when the test ends.
package servertest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// The addresses of the pair that `make up` starts.
var (
	Broker = "127.0.0.1:" + cmp.Or(os.Getenv("LOCAL_KAFKA_PORT"), "9092")
	Search = "http://127.0.0.1:" + cmp.Or(os.Getenv("LOCAL_SEARCH_PORT"), "9200")
)

// patience only decides how soon a broken test fails, so it is generous.
const patience = 3 * time.Minute

// Name returns a name for a topic, a group or an index prefix that no other test uses.
func Name() string { return "test-" + strings.ToLower(rand.Text()[:10]) }

// Root is the repository's folder.
var Root = sync.OnceValue(func() string {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(string(module))
})

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually polls until check returns nil, and fails the test with its last error if it never does.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("still, after %v: %v", patience, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// AwaitPage polls HOST:PORT/PATH until it has a status and its body holds a text, and returns the body.
func AwaitPage(t testing.TB, address string, status int, text string) (body string) {
	t.Helper()
	Eventually(t, func() error {
		response, err := http.Get("http://" + address)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		if body = string(page); response.StatusCode != status || !strings.Contains(body, text) {
			return fmt.Errorf("%s gives %d %s; want %d with %q", address, response.StatusCode, body, status, text)
		}
		return err
	})
	return body
}

// FreePort returns a port that nothing listens on. It lies below the range
// from which the kernel serves outgoing connections, so it stays free while a
// server restarts.
func FreePort(t testing.TB) int {
	t.Helper()
	for range 100 {
		var random [2]byte
		_, _ = rand.Read(random[:])
		port := 10000 + (int(random[0])<<8|int(random[1]))%20000
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			Must(t, listener.Close())
			return port
		}
	}
	t.Fatal("found no free port")
	return 0
}

// Own is a pair of servers that a test may stop and start. Neither runs until Up.
type Own struct {
	Broker, Search string
	// ControllerPort is for a test that writes its own listeners.
	ControllerPort int
	// Dir is the state folder.
	Dir string

	t   testing.TB
	env []string
}

// NewOwn picks ports and a state folder.
func NewOwn(t testing.TB) *Own {
	t.Helper()
	// Not t.TempDir, which the user of a search server started by root could not enter.
	dir, err := os.MkdirTemp("", "factmill-test-")
	Must(t, err)
	Must(t, os.Chmod(dir, 0o755))
	kafkaPort, searchPort := FreePort(t), FreePort(t)
	o := &Own{
		Broker: fmt.Sprintf("127.0.0.1:%d", kafkaPort), Search: fmt.Sprintf("http://127.0.0.1:%d", searchPort),
		ControllerPort: FreePort(t), Dir: dir, t: t,
	}
	o.env = append(os.Environ(), "LOCAL_STATE="+dir, "LOCAL_KAFKA_TOPICS=", fmt.Sprint("LOCAL_KAFKA_PORT=", kafkaPort),
		fmt.Sprint("LOCAL_KAFKA_CONTROLLER_PORT=", o.ControllerPort), fmt.Sprint("LOCAL_SEARCH_PORT=", searchPort))
	t.Cleanup(func() {
		o.script("down")
		Must(t, os.RemoveAll(dir))
	})
	return o
}

// SetBroker overrides broker settings, given as the text of a properties file.
func (o *Own) SetBroker(properties string) {
	path := filepath.Join(o.Dir, "overrides.properties")
	Must(o.t, os.WriteFile(path, []byte(properties), 0o600))
	o.env = append(o.env, "LOCAL_KAFKA_PROPERTIES="+path)
}

// Up starts "kafka" or "search", with the data that it had.
func (o *Own) Up(server string) { o.script("up", server) }

// Down stops "kafka" or "search".
func (o *Own) Down(server string) { o.script("down", server) }

// Kill ends a server as a crash would.
func (o *Own) Kill(server string) {
	o.t.Helper()
	text, err := os.ReadFile(filepath.Join(o.Dir, server, "pid"))
	Must(o.t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	Must(o.t, err)
	Must(o.t, syscall.Kill(pid, syscall.SIGKILL))
	o.Down(server)
}

func (o *Own) script(args ...string) {
	o.t.Helper()
	Must(o.t, o.try(args...))
}

func (o *Own) try(args ...string) error {
	cmd := exec.Command(filepath.Join(Root(), "deploy", "local", "servers.sh"), args...)
	cmd.Env = o.env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("servers.sh %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return nil
}

// StartBrokers starts a Kafka cluster, in which a broker's id is its index. As on a
// new real cluster, the groups' offsets are replicated and other topics by default are not.
func StartBrokers(t testing.TB, count int) []*Own {
	t.Helper()
	brokers, voters := make([]*Own, count), make([]string, count)
	for id := range brokers {
		brokers[id] = NewOwn(t)
		voters[id] = fmt.Sprintf("%d@127.0.0.1:%d", id, brokers[id].ControllerPort)
	}
	var starting errgroup.Group // None is up until most of them are.
	for id, broker := range brokers {
		broker.SetBroker(fmt.Sprintf("node.id=%d\ncontroller.quorum.voters=%s\noffsets.topic.replication.factor=%d\n", id, strings.Join(voters, ","), count))
		starting.Go(func() error { return broker.try("up", "kafka") })
	}
	Must(t, starting.Wait())
	t.Cleanup(func() { // The last one would wait in vain for the others to agree to its shutdown.
		for _, broker := range brokers {
			broker.Kill("kafka")
		}
	})
	return brokers
}
