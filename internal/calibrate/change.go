package calibrate

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"midwatch/internal/suite"
)

// printsPath is the file of fingerprints, which would make the ledger hard to read.
func (l *Ledger) printsPath() string { return strings.TrimSuffix(l.Path, ".txt") + ".sums" }

func (l *Ledger) takePrint(text string) error {
	var f suite.Fingerprint
	if json.Unmarshal([]byte(text), &f) != nil {
		return errors.New("this is not a fingerprint")
	}
	digest, _ := encode(f)
	l.prints[digest] = f
	return nil
}

func encode(f suite.Fingerprint) (digest, text string) {
	data, _ := json.Marshal(f) // it holds only text and numbers
	return fmt.Sprintf("%.8x", sha256.Sum256(data)), string(data)
}

// fingerprint is the suite's, with any secret in a name masked.
func (l *Ledger) fingerprint(platform string) suite.Fingerprint {
	f, mask := suite.Fingerprint{}, l.suite.Secrets.Mask
	all := l.suite.Fingerprint(platform)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		part := all[name]
		for i, used := range part.Uses {
			part.Uses[i] = mask(used)
		}
		part.Shape += f[mask(name)].Shape // two names may be masked alike
		f[mask(name)] = part
	}
	return f
}

// A change is one difference between two states of a suite.
type change struct {
	part, what string
	widens     bool // it only allows more time
}

func compare(old, now suite.Fingerprint) (changes []change) {
	if old == nil {
		return []change{{part: suite.LimitsPart, what: "not known, since the earlier fingerprint is lost"}}
	}
	for _, name := range keysOf(old, now) {
		a, was := old[name]
		b, is := now[name]
		switch {
		case !was:
			changes = append(changes, change{name, name + " was added", false})
		case !is:
			changes = append(changes, change{name, name + " was removed", false})
		case a.Shape != b.Shape:
			changes = append(changes, change{name, name + " was edited", false})
		default:
			for _, key := range keysOf(a.Times, b.Times) {
				if from, to := old.Time(name, key), now.Time(name, key); from != to {
					changes = append(changes, change{name, fmt.Sprintf("%s: %s went from %v to %v", name, key, from, to), to > from})
				}
			}
		}
	}
	return changes
}

func keysOf[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// touching keeps the changes to what a case rests on.
func touching(changes []change, id string, old, now suite.Fingerprint) []change {
	before, after := old.Reach(id), now.Reach(id)
	return slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !before[c.part] && !after[c.part] })
}

// A Mark is a doubt about how a failure went away.
type Mark string

// The marks.
const (
	Widened   Mark = "only widened a window or raised a limit"
	Unchanged Mark = "went away with no change"
	Elsewhere Mark = "went away with no change to what the case uses"
	LeftScope Mark = "left the scope, and does not pass"
)

// account says what changed for a case between its failure and now.
func account(id string, old, now suite.Fingerprint) (what string, mark Mark) {
	all := compare(old, now)
	own := touching(all, id, old, now)
	switch {
	case len(all) == 0:
		return "", Unchanged
	case len(own) == 0:
		own, mark = all, Elsewhere
	case !slices.ContainsFunc(own, func(c change) bool { return !c.widens }):
		mark = Widened
	}
	var words []string
	for _, c := range own {
		words = append(words, c.what)
	}
	return strings.Join(words, "; "), mark
}
