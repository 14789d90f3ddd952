package cli_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/record"
)

const (
	hubAddress = "10.0.0.2:4222" // the first host that is added
	hubURL     = "nats://" + hubAddress
)

// A site is a switch with hosts on it, each a network namespace. The test itself is at 10.0.0.1.
type site struct {
	t             *testing.T
	dir           string // a folder for each host
	token, secret string
	hosts         int
	began         time.Time
}

// newSite must be called under needs.OwnMachine.
func newSite(t *testing.T) *site {
	s := &site{t: t, dir: t.TempDir(), token: rand.Text(), secret: rand.Text()[:10], began: time.Now()}
	s.ip("link set lo up")
	s.ip("link add switch up type bridge")
	s.ip("address add 10.0.0.1/24 dev switch")
	t.Cleanup(func() {
		if outputs, _ := filepath.Glob(filepath.Join(s.dir, "*", "output")); t.Failed() {
			for _, path := range outputs {
				t.Logf("%s:\n%s", path, readFile(t, path))
			}
		}
	})
	return s
}

func (s *site) ip(format string, args ...any) string {
	s.t.Helper()
	line := fmt.Sprintf(format, args...)
	out, err := exec.CommandContext(s.t.Context(), "ip", strings.Fields(line)...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("ip %s: %v: %s", line, err, out)
	}
	return string(out)
}

// await looks seldom enough to leave the processors to the hosts.
func (s *site) await(what string, holds func() bool) {
	s.t.Helper()
	eventually(s.t, what, func() bool {
		time.Sleep(100 * time.Millisecond)
		return holds()
	})
	s.t.Logf("%4.1f s: %s", time.Since(s.began).Seconds(), what)
}

// A host runs one midwatch at a time, in a folder of its own.
type host struct {
	*site
	name, home string
	*call
}

func (s *site) add(name string) *host {
	s.hosts++
	s.ip("netns add %s", name)
	s.ip("link add %s up master switch type veth peer name eth0 netns %[1]s", name)
	s.ip("-n %s address add 10.0.0.%d/24 dev eth0", name, s.hosts+1)
	s.ip("-n %s link set eth0 up", name)
	s.ip("-n %s link set lo up", name)
	h := &host{site: s, name: name, home: filepath.Join(s.dir, name)}
	h.touch("output")
	return h
}

// start adds all that the program prints to the host's output.
func (h *host) start(env []string, args ...string) {
	h.t.Helper()
	output, err := os.OpenFile(filepath.Join(h.home, "output"), os.O_APPEND|os.O_WRONLY, 0)
	h.must(err)
	defer output.Close()
	h.call = prepare(h.t, h.home, append(env, lab.TokenVariable+"="+h.token), append(args, "--data", "data")...)
	h.cmd.Path, err = exec.LookPath("ip")
	h.must(err)
	h.cmd.Args = append([]string{"ip", "netns", "exec", h.name}, h.cmd.Args...)
	h.cmd.Stdout, h.cmd.Stderr = output, output
	h.must(h.cmd.Start())
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (h *host) output() string    { return readFile(h.t, h.home, "output") }
func (h *host) touch(name string) { writeFile(h.t, h.home, name, "") }

func (h *host) awaitSaying(text string, times int) {
	h.t.Helper()
	h.await(fmt.Sprintf("%s to say %q", h.name, text), func() bool { return strings.Count(h.output(), text) >= times })
}

// end signals the host's midwatch alone, and waits for it.
func (h *host) end(signal syscall.Signal) *call {
	h.t.Logf("%4.1f s: %s is %s", time.Since(h.began).Seconds(), h.name, signal)
	h.must(h.cmd.Process.Signal(signal))
	return h.wait()
}

// processes lists all that run on the host.
func (h *host) processes() (pids []int) {
	for word := range strings.FieldsSeq(h.ip("netns pids %s", h.name)) {
		pid, err := strconv.Atoi(word)
		h.must(err)
		pids = append(pids, pid)
	}
	return pids
}

// procFile is empty if the process has just ended.
func procFile(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return strings.ReplaceAll(string(data), "\x00", " ")
}

func (h *host) signalAll(signal syscall.Signal) {
	for _, pid := range h.processes() {
		_ = syscall.Kill(pid, signal) // it may have just ended
	}
}

// wantTokenWithheld looks at each program that the host's midwatch has started.
func (h *host) wantTokenWithheld() {
	h.t.Helper()
	pids := h.processes()
	if len(pids) < 3 {
		h.t.Errorf("%s lacks its worker, its game or its action: %v", h.name, pids)
	}
	for _, pid := range pids {
		if pid != h.cmd.Process.Pid && strings.Contains(procFile(pid, "environ"), h.token) {
			h.t.Errorf("%q on %s inherited the token", procFile(pid, "cmdline"), h.name)
		}
	}
}

// wantNothingLeft allows the adb server, which is the host's own, and ends with the test's machine.
func (h *host) wantNothingLeft() {
	h.t.Helper()
	for _, pid := range h.processes() {
		if command := procFile(pid, "cmdline"); command != "" && !strings.Contains(command, " fork-server ") {
			h.t.Errorf("%q is left on %s", command, h.name)
		}
	}
}

// unplug drops the host's packets at the switch, so that neither side is told.
func (h *host) unplug() { h.ip("link set %s nomaster", h.name) }
func (h *host) plug()   { h.ip("link set %s master switch", h.name) }

// recorded is the run as the host's record has it so far.
func (h *host) recorded() event.Run {
	h.t.Helper()
	store, err := record.Open(h.t.Context(), filepath.Join(h.home, "data"))
	h.must(err)
	defer store.Close()
	id, err := store.Latest(h.t.Context(), "", "")
	h.must(err)
	run, err := store.Load(h.t.Context(), id)
	h.must(err)
	return run
}

// unsent lists the results that are in a worker's outbox.
func (h *host) unsent() (results []event.Result) {
	h.t.Helper()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(h.home, "data", "workers", h.name, "outbox.db")+"?mode=ro&_pragma=busy_timeout(10000)")
	h.must(err)
	defer db.Close()
	rows, err := db.QueryContext(h.t.Context(), `SELECT body FROM letters ORDER BY lane, n`)
	h.must(err)
	defer rows.Close()
	for rows.Next() {
		var body []byte
		var letter struct{ Event json.RawMessage }
		h.must(rows.Scan(&body))
		h.must(json.Unmarshal(body, &letter))
		e, err := event.Decode(letter.Event)
		h.must(err)
		if ended, ok := e.(event.CaseEnded); ok {
			results = append(results, ended.Result)
		}
	}
	h.must(rows.Err())
	return results
}

// greet signs in to the hub with none of midwatch's own care, and returns the first line of its answer.
func (s *site) greet(token string, secure bool) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 30*time.Second)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", hubAddress)
	s.must(err)
	defer conn.Close()
	deadline, _ := ctx.Deadline()
	s.must(conn.SetDeadline(deadline))
	_, err = bufio.NewReader(conn).ReadString('\n') // the hub speaks first
	s.must(err)
	var link io.ReadWriter = conn
	if secure {
		link = tls.Client(conn, &tls.Config{InsecureSkipVerify: true})
	}
	_, err = fmt.Fprintf(link, "CONNECT {\"auth_token\":%q,\"verbose\":false}\r\nPING\r\n", token)
	s.must(err)
	answer, err := bufio.NewReader(link).ReadString('\n')
	if os.IsTimeout(err) {
		s.t.Error("the hub neither answered nor hung up")
	}
	return strings.TrimSpace(answer)
}

// holding lists the files under dir that have the text in them.
func holding(dir, text string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) { // files come and go
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// wantNoLeak searches every host's files and output, and the arguments of every process.
func (s *site) wantNoLeak() {
	s.t.Helper()
	arguments, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, place := range append(arguments, s.dir) {
		for name, text := range map[string]string{"token": s.token, "secret": s.secret} {
			if paths := holding(place, text); len(paths) > 0 {
				s.t.Errorf("the %s is in %q", name, paths)
			}
		}
	}
}
