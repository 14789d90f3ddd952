package phone

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// A Call is one command that was run on the phone.
type Call struct {
	context.Context // ends if the command is killed
	Args            []string
	Out             io.Writer
}

// A Handler stands in for a command, and returns its status.
type Handler func(Call) int

type rule struct {
	prefix string
	handle Handler
}

// A System stands in for Android.
type System struct {
	Root  string          // the phone's file system
	alive context.Context // unlike the test's, it lasts through the cleanups that come after it
	app
	logd

	mu       sync.Mutex
	rules    []rule
	history  []string
	settings map[string]string
}

func startSystem(tb testing.TB, root string, opts Options) *System {
	s := &System{Root: root, settings: map[string]string{"stay_on_while_plugged_in": "0"}}
	var end context.CancelFunc
	s.alive, end = context.WithCancel(context.Background())
	tb.Cleanup(end)
	s.grown = make(chan struct{})
	s.start(tb, s, opts)
	s.installCommands(opts.API)
	listener, err := net.ListenUnix("unixpacket", &net.UnixAddr{Name: filepath.Join(root, "dev/android")})
	check(tb, err)
	tb.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.AcceptUnix()
			if err != nil {
				return
			}
			go s.serve(s.alive, conn)
		}
	}()
	return s
}

func (s *System) serve(ctx context.Context, conn *net.UnixConn) {
	defer conn.Close()
	request, rights := make([]byte, 8<<10), make([]byte, unix.CmsgSpace(4))
	n, _, _, _, err := conn.ReadMsgUnix(request, rights)
	if err != nil || n == 0 {
		return
	}
	messages, _ := unix.ParseSocketControlMessage(rights)
	descriptors, _ := unix.ParseUnixRights(&messages[0])
	out := os.NewFile(uintptr(descriptors[0]), "stdout")
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_, _ = conn.Read(make([]byte, 1)) // until either side hangs up
		cancel()
	}()
	call := Call{ctx, strings.Split(string(request[:n]), "\x00"), out}
	line := strings.Join(call.Args, " ")
	s.mu.Lock()
	s.history = append(s.history, line)
	s.mu.Unlock()
	status := s.Handler(line)(call)
	out.Close()
	_, _ = conn.Write([]byte{byte(status)}) // the command may have been killed
}

// Handler returns what now stands in for a command line.
func (s *System) Handler(line string) Handler {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range slices.Backward(s.rules) {
		if strings.HasPrefix(line+" ", r.prefix+" ") {
			return r.handle
		}
	}
	return func(Call) int { return 1 }
}

// Handle stands in for the commands that start with these words, from now on.
func (s *System) Handle(words string, h Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, rule{words, h})
}

// Answer has the commands that start with these words print a text.
func (s *System) Answer(words, text string) {
	s.Handle(words, func(c Call) int { return c.say(text) })
}

func (c Call) say(text string) int {
	_, _ = io.WriteString(c.Out, text) // the command may have been killed
	return 0
}

// Count returns how many commands have been run that start with the prefix.
func (s *System) Count(prefix string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range s.history {
		if strings.HasPrefix(line, prefix) {
			n++
		}
	}
	return n
}

// Setting returns a global setting.
func (s *System) Setting(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings[name]
}

func (s *System) installCommands(api int) {
	for words, text := range cannedAnswers(api) {
		s.Answer(words, text)
	}
	s.Handle("settings get global", func(c Call) int { return c.say(s.Setting(c.Args[3]) + "\n") })
	s.Handle("settings put global", func(c Call) int {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.settings[c.Args[3]] = c.Args[4]
		return 0
	})
	s.Handle("pm install", func(c Call) int {
		if apk, _ := os.ReadFile(filepath.Join(s.Root, c.Args[len(c.Args)-1])); !strings.HasPrefix(string(apk), "PK") {
			return 1 + c.say("Failure [INSTALL_PARSE_FAILED_NOT_APK]\n")
		}
		return c.say("Success\n")
	})
	s.Handle("log", func(c Call) int {
		s.drain() // what the game has printed is in the log by now
		s.Log(1, 'I', c.Args[2], c.Args[3])
		return 0
	})
	s.Handle("logcat", s.logcat)
	s.Handle("am start", s.launch)
	s.Handle("am force-stop "+Package, s.forceStop)
	s.Handle("am broadcast", func(Call) int { s.closeDialogs(); return 0 })
	s.Handle("pidof "+Package, s.pidof)
	s.Handle("dumpsys window displays", s.windows)
	s.Handle("dumpsys window windows", s.frames)
	s.Handle("screencap", s.screencap)
	s.Handle("input", s.input)
}
