package draft

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/suite/edit"
	"midwatch/internal/vision"
)

// A writer turns steps into YAML. It keeps the first error, and goes on.
type writer struct {
	suite *suite.Suite
	names map[*Target]string // where they differ from the targets' own
	err   error
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

// Describe gives a step on one line, as it would be saved. It holds no secret.
func (f *Folder) Describe(s Step) string {
	return f.Suite.Secrets.Mask(strings.TrimSuffix(strings.TrimPrefix(f.line(s), "{"), "}"))
}

func (f *Folder) line(s Step) string { return (&writer{suite: f.Suite}).line(s) }

func (w *writer) line(s Step) string {
	if s.Written != "" {
		return s.Written
	}
	return edit.Line(w.step(s))
}

func (w *writer) steps(steps []Step) *yaml.Node {
	list := edit.Lines(edit.List())
	for _, s := range steps {
		list.Content = append(list.Content, w.step(s))
	}
	return list
}

func (w *writer) step(s Step) *yaml.Node {
	if s.Written != "" {
		w.fail(errors.New("a step of an opened case can only stay where it is, or be removed; open the case again"))
		return edit.Map()
	}
	n := edit.Map()
	switch s.Verb {
	case Tap:
		n = w.target(s.Target)
	case Hold:
		pair(n, "target", w.target(s.Target))
	case Swipe:
		pair(n, "from", w.target(s.Target))
		pair(n, "by", point(w.scaled(s.By, s.Target)))
	case Scroll:
		pair(n, "target", w.target(s.Target))
		if s.By.X == 0 {
			pair(n, "by", number(s.By.Y))
		} else {
			pair(n, "by", point(s.By))
		}
	case Key:
		n = edit.Text(s.Text)
	case Type:
		n = w.typed(s.Text)
	case Wait:
		return pair(n, string(s.Verb), edit.Source(s.For.String()))
	case Snapshot:
		n = edit.Text(w.suite.Secrets.Mask(s.Text))
	case Expect:
		n = w.anchor(s.Anchor)
	default:
		w.fail(fmt.Errorf("a step %q cannot be recorded; remove it", s.Verb))
	}
	if s.For > 0 {
		pair(n, "for", edit.Source(max(s.For.Round(time.Millisecond), time.Millisecond).String()))
	}
	return pair(edit.Map(), string(s.Verb), n)
}

func (w *writer) anchor(a Anchor) *yaml.Node {
	n := edit.Map()
	if a.Exit != nil {
		return pair(n, "exit", number(*a.Exit))
	}
	if a.Kind == event.LogProof {
		pair(n, "log", w.pattern(a.Value))
	} else {
		pair(n, a.Kind.String(), w.text(a.Value))
	}
	if a.With != "" {
		pair(n, "with", w.pattern(a.With))
	}
	return n
}

func (w *writer) target(t *Target) *yaml.Node {
	switch {
	case t == nil:
		w.fail(errors.New("a step, a screen or a popup has no target yet; give it one, or remove it"))
		return edit.Text("")
	case t.isPoint():
		return point(w.scaled(t.At, t))
	default:
		return edit.Text(cmp.Or(w.names[t], t.Name))
	}
}

// scaled takes a point of a target's frame to the suite's screen.
func (w *writer) scaled(p image.Point, t *Target) image.Point {
	if t == nil || t.Frame == nil || w.suite.Screen == (image.Point{}) {
		return p
	}
	return vision.Scale(p, t.Frame.Rect.Size(), w.suite.Screen)
}

// typed writes a variable of the device as its name, so that each device types its own.
func (w *writer) typed(text string) *yaml.Node {
	for _, variable := range w.suite.DeviceEnv() {
		if name, value, _ := strings.Cut(variable, "="); value == text && text != "" {
			return edit.Source("${" + name + "}")
		}
	}
	return w.text(text)
}

func (w *writer) text(text string) *yaml.Node {
	if n := w.withoutSecrets(text, func(value string) string { return value }); n.Value != edit.Text(text).Value {
		return n
	}
	return edit.Text(text)
}

func (w *writer) pattern(text string) *yaml.Node { return w.withoutSecrets(text, regexp.QuoteMeta) }

// withoutSecrets writes each secret, which shows in text in the given form, as ${NAME}.
func (w *writer) withoutSecrets(text string, form func(string) string) *yaml.Node {
	values := w.suite.SecretValues()
	names := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(len(values[b])-len(values[a]), cmp.Compare(a, b)) // one may start with another
	})
	var b strings.Builder
	for text != "" {
		at, name := len(text), ""
		for _, n := range names {
			if i := strings.Index(text, form(values[n])); i >= 0 && i < at {
				at, name = i, n
			}
		}
		before := w.suite.Secrets.Mask(text[:at])
		if before != text[:at] || name != "" && strings.HasSuffix(before, "$") { // $${ is no variable
			w.fail(errors.New("a text holds a secret that cannot be written as ${NAME} there; remove it, or type it in a step of its own"))
		}
		b.WriteString(edit.Text(before).Value)
		if text = text[at:]; name != "" {
			b.WriteString("${" + name + "}")
			text = text[len(form(values[name])):]
		}
	}
	return edit.Source(b.String())
}

// pair adds a key to a mapping that is being made.
func pair(mapping *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	mapping.Content = append(mapping.Content, edit.Text(key), value)
	return mapping
}

func number(i int) *yaml.Node        { return edit.Source(strconv.Itoa(i)) }
func point(p image.Point) *yaml.Node { return edit.List(number(p.X), number(p.Y)) }
