package suite

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A Fingerprint sums up what a suite does on one platform, part by part. It
// ignores comments, layout, titles and tags, and nothing in it comes from a secret.
type Fingerprint map[string]Part

// The parts that are not named by the suite.
const (
	CasePart   = "case " // followed by the id
	LimitsPart = "limits"
	sharedPart = "settings"
)

// A Part is a case, a routine, a screen, a target, an image or a group of settings.
type Part struct {
	Shape string                   `json:"shape"`           // a digest of all but its times
	Times map[string]time.Duration `json:"times,omitempty"` // windows, waits and limits, by the keys that lead to them
	Uses  []string                 `json:"uses,omitempty"`
}

// Reach lists the parts that a case rests on, itself included.
func (f Fingerprint) Reach(id string) map[string]bool {
	reached := map[string]bool{}
	for next := []string{CasePart + id, sharedPart}; len(next) > 0; next = next[1:] {
		if !reached[next[0]] {
			reached[next[0]], next = true, append(next, f[next[0]].Uses...)
		}
	}
	return reached
}

// written is what the loader read, kept for [Suite.Fingerprint].
type written struct {
	root    *node
	cases   []*node
	images  map[*Image][]byte // their digests
	targets map[string]*Target
	lookup  func(string) (string, bool)
	general *Suite // see [Suite.CountAs]
}

// Fingerprint returns the suite's fingerprint on the named platform.
func (s *Suite) Fingerprint(platform string) Fingerprint {
	if general := s.written.general; general != nil {
		return general.Fingerprint(platform)
	}
	f, w, none := Fingerprint{}, s.written, &node{}
	section := func(key string) *node {
		if n := w.root.get(key); n != nil {
			return n
		}
		return none
	}
	for name, t := range w.targets {
		f["target "+name] = Part{}
		for _, image := range t.Images {
			f["image "+image.Path] = Part{Shape: fmt.Sprintf("%.8x", w.images[image])}
		}
	}
	kinds := []string{"target", "routine", "screen"}
	for _, kind := range kinds {
		for _, e := range section(kind + "s").entries {
			f[kind+" "+e.key.text] = Part{}
		}
	}
	add := func(name string, n *node, uses ...string) {
		hash := sha256.New()
		p := printer{suite: s, known: f, out: hash, literal: strings.HasPrefix(name, "platform "), part: Part{Times: map[string]time.Duration{}, Uses: uses}}
		p.print(n, "")
		slices.Sort(p.part.Uses)
		f[name] = Part{fmt.Sprintf("%.8x", hash.Sum(nil)), p.part.Times, slices.Compact(p.part.Uses)}
	}
	for name, t := range w.targets {
		var images []string
		for _, image := range t.Images {
			images = append(images, "image "+image.Path)
		}
		add("target "+name, section("targets").get(name), images...)
	}
	for _, kind := range kinds[1:] {
		for _, e := range section(kind + "s").entries {
			add(kind+" "+e.key.text, e.value)
		}
	}
	order, before := &node{kind: listNode}, []string{}
	for i, c := range s.Cases {
		if c.At != nil {
			add(CasePart+c.ID, without(w.cases[i], "title", "tags"))
		} else {
			add(CasePart+c.ID, without(w.cases[i], "title", "tags"), before...)
		}
		if c.runs() {
			if !c.sometimes() {
				before = nil
			}
			before, order.items = append(before, CasePart+c.ID), append(order.items, w.cases[i].get("id"))
		}
	}
	add("the order of cases", order)
	shared := []string{LimitsPart, "platform " + platform, "log", "popups", "gates", "screen", "reset"}
	add(shared[1], section("platforms").get(platform))
	for _, key := range shared[2:] {
		add(key, section(key))
	}
	for _, screen := range s.Screens {
		if screen.From == nil {
			shared = append(shared, "screen "+screen.Name)
		}
	}
	l := s.Limits
	f[LimitsPart] = Part{Times: map[string]time.Duration{
		"find": l.Find, "within": l.Within, "react": l.React, "stall": l.Stall, "launch": l.Launch, "case": l.Case, "cycle": l.Cycle, "offline": l.Offline,
	}}
	f[sharedPart] = Part{Uses: shared}
	return f
}

// Time returns one of a part's times or, if it is not written, the limit that stands in for it.
func (f Fingerprint) Time(part, key string) time.Duration {
	if d, ok := f[part].Times[key]; ok {
		return d
	}
	if strings.HasSuffix(key, "see.within") || strings.HasSuffix(key, "gone.within") {
		key = "find"
	}
	return f[LimitsPart].Times[key[strings.LastIndex(key, ".")+1:]]
}

func without(n *node, keys ...string) *node {
	return &node{kind: n.kind, entries: slices.DeleteFunc(slices.Clone(n.entries), func(e entry) bool { return slices.Contains(keys, e.key.text) })}
}

// A printer writes one part in a form that does not depend on its layout.
type printer struct {
	suite   *Suite
	known   Fingerprint
	out     io.Writer
	literal bool // variables stay names: a platform's differ from host to host
	part    Part
}

func (p *printer) print(n *node, path string) {
	switch {
	case n == nil:
	case n.kind == listNode:
		fmt.Fprint(p.out, "[")
		for i, item := range n.items {
			p.print(item, path+"."+strconv.Itoa(i+1))
		}
		fmt.Fprint(p.out, "]")
	case n.kind == mappingNode:
		p.mapping(n, path)
	default:
		text := p.text(n)
		fmt.Fprintf(p.out, "%q", text)
		kinds := usedAs[lastKey(path)]
		if strings.Contains(path, ".do.with.") { // an argument may stand anywhere
			kinds = []string{"target", "routine"}
		}
		for _, kind := range kinds {
			name := kind + " " + norm.NFC.String(text)
			if _, ok := p.known[name]; ok {
				p.part.Uses = append(p.part.Uses, name)
			}
		}
	}
}

// usedAs tells what the value of a key may name.
var usedAs = map[string][]string{
	"do": {"routine"}, "routine": {"routine"}, "at": {"screen"}, "from": {"screen", "target"}, "to": {"target"},
	"tap": {"target"}, "see": {"target"}, "gone": {"target"}, "target": {"target"}, "near": {"target"},
}

func lastKey(path string) string { return path[strings.LastIndex(path, ".")+1:] }

func (p *printer) mapping(n *node, path string) {
	rest := map[string]*node{}
	for _, e := range n.entries {
		d, err := time.ParseDuration(p.text(e.value))
		if key := e.key.text; err == nil && !p.literal && (key == "within" || key == "stall" || key == "wait") {
			p.part.Times[strings.TrimPrefix(path+"."+key, ".")] = d
		} else {
			rest[key] = e.value
		}
	}
	if len(rest) == 1 && rest["target"] != nil { // the same as its short form
		p.print(rest["target"], path+".target")
		return
	}
	fmt.Fprint(p.out, "{")
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		fmt.Fprintf(p.out, "%q:", key)
		p.print(rest[key], path+"."+key)
	}
	fmt.Fprint(p.out, "}")
}

// text returns a scalar with the values of those variables that hold no secret.
func (p *printer) text(n *node) string {
	return variableUse.ReplaceAllStringFunc(n.text, func(use string) string {
		name := use[2 : len(use)-1]
		if p.literal || p.suite.Secrets.Has(name) {
			return use
		}
		if value, set := p.suite.written.lookup(name); set {
			return p.suite.Secrets.Mask(value)
		}
		return use
	})
}
