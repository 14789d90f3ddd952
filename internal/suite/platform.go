package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (l *loader) platforms(n *node) {
	const example = "pc: {desktop: {command: [./game]}}"
	if n.empty() {
		l.fail(n.Position, "the suite has no platform", "Add one, such as `"+example+"`.")
	}
	for _, e := range l.named(n, example) {
		p := Platform{Name: e.key.text, Logs: []string{Output}}
		bridge := field{"bridge", either, into(&p.Bridge, l.bridge)}
		if e.value.get("desktop") != nil || e.value.get("android") != nil {
			bridge = field{"bridge", optional, func(n *node) { p.Companion = l.companion(n, e.value.get("android") != nil) }}
		}
		l.fields(e.value, "a platform",
			field{"desktop", either, into(&p.Desktop, l.desktop)},
			bridge,
			field{"android", either, into(&p.Android, l.android)},
			field{"logs", optional, func(n *node) { p.Logs = l.logs(n, p) }},
			field{"actions", optional, into(&p.Actions, l.actions)},
			field{"files", optional, func(n *node) { p.Files = l.files(n, p) }},
			field{"hooks", optional, into(&p.Hooks, l.hooks)},
		)
		l.suite.Platforms = append(l.suite.Platforms, p)
	}
}

func (l *loader) desktop(n *node) *Desktop {
	d := &Desktop{}
	l.fields(n, "desktop", append(l.programFields(&d.Program),
		field{"headless", optional, into(&d.Headless, l.size)},
	)...)
	return d
}

func (l *loader) programFields(p *Program) []field {
	return []field{
		{"command", required, into(&p.Command, l.command)},
		{"dir", optional, func(n *node) { p.Dir = l.locate(l.filled(n)) }},
		{"env", optional, into(&p.Env, l.env)},
		{"home", optional, into(&p.Home, l.folder)},
	}
}

func (l *loader) hooks(n *node) map[Hook][]string {
	hooks := map[Hook][]string{}
	hook := func(h Hook) field {
		return field{string(h), optional, func(n *node) { hooks[h] = l.command(n) }}
	}
	l.fields(n, "hooks", hook(BeforeCycle), hook(AfterCycle), hook(Repair))
	return hooks
}

// command reads a program and its arguments. The program need not exist: it
// may belong to a platform that runs on another host.
func (l *loader) command(n *node) []string {
	const remedy = "Write the program and its arguments as a list, such as [./game, -windowed]. No shell reads it."
	if n.kind == scalarNode && !n.null {
		word := l.filled(n)
		if strings.Contains(word, " ") && !exists(l.locate(word)) {
			l.fail(n.Position, fmt.Sprintf("the command %s is read as one word, and there is no such file", n), remedy)
		}
		return []string{word}
	}
	if len(n.items) == 0 {
		l.mismatch(n, "a program to run", remedy)
		return nil
	}
	words := []string{l.filled(n.items[0])}
	for _, item := range n.items[1:] {
		word, _ := l.text(item)
		words = append(words, word)
	}
	return words
}

func (l *loader) env(n *node) []string {
	var env []string
	for _, e := range l.named(n, "LANG: C.UTF-8") {
		if strings.Contains(e.key.text, "=") {
			l.mismatch(e.key, "the name of a variable", "Write `NAME: value`.")
		}
		value, _ := l.text(e.value)
		env = append(env, e.key.text+"="+value)
	}
	return env
}

func (l *loader) folder(n *node) string {
	path := l.filled(n)
	if path == "" {
		return ""
	}
	path = l.locate(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		l.fail(n.Position, fmt.Sprintf("there is no folder %s", n), "Create it, or mend the path, which starts at the suite's folder.")
	}
	return path
}

func (l *loader) logs(n *node, p Platform) []string {
	source, own := l.logSource, Output
	if p.Android != nil {
		source, own = l.phoneLog, Logcat
	}
	if n.empty() {
		l.fail(n.Position, "the list of logs is empty", "Name `"+own+"` or a file, or remove the key to read the game's output.")
	}
	var logs []string
	for _, item := range l.oneOrMore(n) {
		log := source(item)
		if log != "" && slices.Contains(logs, log) {
			l.fail(item.Position, fmt.Sprintf("the log %s is listed twice", item), "Remove one, or each line would count twice.")
		}
		logs = append(logs, log)
	}
	return logs
}

func (l *loader) logSource(n *node) string {
	path := slashed(l.filled(n))
	switch {
	case path == "", path == Output, strings.HasPrefix(path, "~/"):
		return path
	case !strings.ContainsAny(path, "./*"):
		// A word such as stdout would be followed all night as a file that never appears.
		l.fail(n.Position, fmt.Sprintf("unknown log %s", n), fmt.Sprintf("Write `output` for all that the game prints, or ./%s for a file of that name.", n.text))
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	default:
		return filepath.Join(l.suite.Dir, path)
	}
}
