package android

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/lazy"
)

// A notice is a line by which Android tells of a process.
type notice struct {
	tag     string
	pattern *regexp.Regexp // its groups are named pid, name and more
	kind    noticeKind
}

type noticeKind int

const (
	started noticeKind = iota
	upset              // by the phone itself
	javaCrash
	nativeCrash
	notResponding
	lowMemory
	signalled
	exited
	died
	finished // an activity has
)

var activityEvent = lazy.Regexp(`^\[\d+,\d+,\d+,(?P<name>[\w.]+)/`)

var notices = []notice{
	{"am_proc_start", regexp.MustCompile(`^\[\d+,(?P<pid>\d+),\d+,(?P<name>[^,]+),(?P<more>[^,]*)`), started},
	{"ActivityManager", regexp.MustCompile(`^Start proc (?P<pid>\d+):(?P<name>[^/]+)/`), started},
	{"AndroidRuntime", regexp.MustCompile(`^Process: (?P<name>\S+), PID: (?P<pid>\d+)`), javaCrash},
	{"AndroidRuntime", regexp.MustCompile(`^FATAL EXCEPTION: `), javaCrash},
	{"libc", regexp.MustCompile(`^Fatal signal \d+ \((?P<more>\w+)\)`), nativeCrash},
	{"CRASH", regexp.MustCompile(`^signal \d+ \((?P<more>\w+)\)`), nativeCrash}, // Unity's own handler
	{"DEBUG", regexp.MustCompile(`^pid: (?P<pid>\d+), .*>>> (?P<name>\S+) <<<`), nativeCrash},
	{"am_anr", regexp.MustCompile(`^\[\d+,(?P<pid>\d+),(?P<name>[^,]+),-?\d+,(?P<more>.*?)\]?$`), notResponding},
	{"ActivityManager", regexp.MustCompile(`^ANR in (?P<name>\S+)`), notResponding},
	{"lowmemorykiller", regexp.MustCompile(`^Kill(?:ing)? '(?P<name>[^']+)' \((?P<pid>\d+)\)`), lowMemory},
	{"ActivityManager", regexp.MustCompile(`^Killing (?P<pid>\d+):.*: stop \S+ due to (?P<more>installPackage)`), upset},
	{"wm_finish_activity", activityEvent(), finished},
	{"am_finish_activity", activityEvent(), finished},
	{"Zygote", regexp.MustCompile(`^Process (?P<pid>\d+) exited due to signal \(?(?P<more>\d+)`), signalled},
	{"Zygote", regexp.MustCompile(`^Process (?P<pid>\d+) exited cleanly \((?P<more>\d+)\)`), exited},
	{"am_proc_died", regexp.MustCompile(`^\[\d+,(?P<pid>\d+),(?P<name>[^,\]]+)`), died},
	{"ActivityManager", regexp.MustCompile(`^Process (?P<name>\S+) \(pid (?P<pid>\d+)\) has died`), died},
}

// news is what one notice says.
type news struct {
	kind       noticeKind
	pid        int // 0 if it gives only a name
	name, more string
}

func parseNews(e entry) (news, bool) {
	for _, n := range notices {
		if n.tag != e.tag {
			continue
		}
		m := n.pattern.FindStringSubmatch(e.text)
		if m == nil {
			continue
		}
		part := func(name string) string {
			if i := n.pattern.SubexpIndex(name); i > 0 {
				return m[i]
			}
			return ""
		}
		told := news{kind: n.kind, name: part("name"), more: part("more")}
		if told.pid, _ = strconv.Atoi(part("pid")); told.pid == 0 && told.name == "" {
			told.pid = e.pid // the process speaks of itself
		}
		return told, true
	}
	return news{}, false
}

// exit says how a process ended. Notices of a lower kind say more.
func (n news) exit() event.Exit {
	how, detail := event.Exit{Code: -1}, ""
	if n.more != "" {
		detail = " (" + n.more + ")"
	}
	switch n.kind {
	case upset:
		how.Cause, how.Innocent = "was ended by the phone"+detail, true
	case javaCrash:
		how.Cause = "had a Java crash" + detail
	case nativeCrash:
		how.Cause = "had a native crash" + detail
	case notResponding:
		how.Cause, how.Hung = "had an ANR"+detail, true
	case lowMemory:
		how.Cause = "was killed by the phone for low memory"
	case signalled:
		how.Signal = signalName(n.more)
	case exited:
		how.Code, _ = strconv.Atoi(n.more)
	default:
		how.Cause = "ended" + detail
	}
	if how.Cause != "" && strings.Contains(n.name, ":") {
		how.Cause += " in its process " + n.name
	}
	return how
}

func signalName(number string) string {
	names := map[string]string{"4": "SIGILL", "5": "SIGTRAP", "6": "SIGABRT", "7": "SIGBUS", "8": "SIGFPE", "9": "SIGKILL", "11": "SIGSEGV", "15": "SIGTERM"}
	if name, ok := names[number]; ok {
		return name
	}
	return "signal " + number
}

var (
	exitPid    = lazy.Regexp(`\bpid=(\d+)`)
	exitReason = lazy.Regexp(`\breason=(\d+)(?: \((.*?)\))?`)
	exitStatus = lazy.Regexp(`\bstatus=(\d+)`)
)

// parseExitInfo finds a process in `dumpsys activity exit-info`, whose latest
// record may be another process of the package.
func parseExitInfo(dump string, pid int) (news, bool) {
	for record := range strings.SplitSeq(dump, "ApplicationExitInfo #") {
		reason := exitReason().FindStringSubmatch(record)
		if reason == nil || group(exitPid(), record) != strconv.Itoa(pid) {
			continue
		}
		switch status := group(exitStatus(), record); reason[1] {
		case "1":
			return news{kind: exited, more: status}, true
		case "2":
			return news{kind: signalled, more: status}, true
		case "8", "15", "16": // its permissions or its package were changed
			return news{kind: upset, more: reason[2]}, true
		case "3":
			return news{kind: lowMemory}, true
		case "4":
			return news{kind: javaCrash}, true
		case "5":
			return news{kind: nativeCrash}, true
		case "6":
			return news{kind: notResponding}, true
		}
		return news{kind: died, more: strings.TrimSpace(fmt.Sprintf("Android's reason %s %s", reason[1], reason[2]))}, true
	}
	return news{}, false
}
