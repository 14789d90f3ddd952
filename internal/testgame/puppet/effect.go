package puppet

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// slideTime is how long a button that slides in takes to come to rest.
const slideTime = 400 * time.Millisecond

func (g *game) apply(t *thread, effect string) {
	verb, rest, _ := strings.Cut(effect, " ")
	switch verb {
	case "":
	case "after": // DURATION
		t.due = g.now + duration(rest)
	case "again": // how an `every` rule goes round
		t.effects = slices.Concat([]string{"after " + strings.TrimPrefix(rest, "every ")}, g.script[rest], []string{effect})
	case "log": // TEXT
		fmt.Println(rest)
	case "file": // PATH TEXT
		path, text, _ := strings.Cut(rest, " ")
		appendLine(path, text)
	case "remove": // PATH
		must(os.Remove(rest))
	case "show": // NAME...
		for name := range strings.FieldsSeq(rest) {
			g.shown[name] = g.now
		}
	case "slide": // NAME
		g.shown[rest] = g.now + slideTime
	case "hide": // NAME...
		for name := range strings.FieldsSeq(rest) {
			delete(g.shown, name)
		}
	case "veil": // NAME: all other buttons are dimmed and dead while this one shows
		g.look.modal, g.shown[rest] = rest, g.now
	case "spin":
		g.look.spinning = true
	case "black":
		g.look.black = rest != "off"
	case "stale": // the picture stays as it is
		picture := image.NewRGBA(image.Rectangle{Max: g.size})
		g.Draw(picture)
		g.picture = picture
	case "busy": // DURATION, without answering anything
		for end := time.Now().Add(duration(rest)); time.Now().Before(end); {
			<-time.After(time.Millisecond)
		}
	case "exit": // STATUS
		status, err := strconv.Atoi(rest)
		must(err)
		os.Exit(status)
	case "signal": // NUMBER, to itself
		n, err := strconv.Atoi(rest)
		must(err)
		self, err := os.FindProcess(os.Getpid())
		must(err)
		must(self.Signal(syscall.Signal(n)))
	default:
		if !g.furnish(verb, rest) {
			panic("unknown effect " + effect)
		}
	}
}

func duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	must(err)
	return d
}
