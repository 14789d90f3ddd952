package draft

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"midwatch/internal/lazy"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

// longestName keeps a name of four-byte letters within what a file system takes.
const longestName = 48

var (
	notInName = lazy.Regexp(`[^\pL\pM\pN_]+`)
	hump      = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
	nameWord  = lazy.Regexp(`\pL{3,}`)
	// patternSyntax is an escape or a class, whose letters are no words.
	patternSyntax = lazy.Regexp(`\\.|\[[^\]]*\]`)
)

// TargetName makes a name of a hint, such as a label, that neither the suite nor d uses.
func (f *Folder) TargetName(d *Draft, hint string) string {
	taken := targetNames(f.Suite)
	for _, t := range d.targets() {
		taken = append(taken, t.Name)
	}
	return free(strings.ToLower(slug(f.Suite, hint, "target")), taken)
}

// ScreenName is [Folder.TargetName] for a screen.
func (f *Folder) ScreenName(d *Draft, hint string) string {
	var taken []string
	for _, s := range f.Suite.Screens {
		taken = append(taken, s.Name)
	}
	if d != nil {
		for _, s := range d.Screens {
			taken = append(taken, s.Name)
		}
	}
	return free(strings.ToLower(slug(f.Suite, hint, "screen")), taken)
}

// CaseID makes an id that no other case has: of the title, or else of the last expect.
func (f *Folder) CaseID(d *Draft, title string) string { return caseID(f.Suite, d, title) }

func caseID(s *suite.Suite, d *Draft, title string) string {
	var taken []string
	for _, c := range s.Cases {
		if d == nil || c.ID != d.stored.id {
			taken = append(taken, c.ID)
		}
	}
	if title == "" && d != nil {
		for _, step := range d.Steps {
			title = cmp.Or(step.Anchor.Gist(), title)
		}
	}
	return free(strings.ToLower(slug(s, title, "case")), taken)
}

// Gist is the last few words of the anchor's first clause, to name something by.
// What follows a comma tends to be detail, as in "sold, gold is 12".
func (a Anchor) Gist() string {
	plain := hump().ReplaceAllString(patternSyntax().ReplaceAllString(a.Value, " "), "$1 $2")
	if clause, _, _ := strings.Cut(plain, ", "); nameWord().MatchString(clause) {
		plain = clause
	}
	words := slices.CompactFunc(nameWord().FindAllString(plain, -1), strings.EqualFold)
	return strings.Join(words[max(0, len(words)-3):], " ")
}

// slug makes of any text a name that is fit for a file on every system.
func slug(s *suite.Suite, text, otherwise string) string {
	name := []rune(strings.Trim(notInName().ReplaceAllString(norm.NFC.String(s.Secrets.Mask(text)), "-"), "-"))
	text = cmp.Or(strings.TrimRight(string(name[:min(len(name), longestName)]), "-"), otherwise)
	if prose.Reserved(text) {
		return text + "-" + otherwise
	}
	return text
}

// free numbers a name until it is not taken. Some file systems ignore letter case.
func free(name string, taken []string) string {
	next := name
	for i := 2; slices.ContainsFunc(taken, func(t string) bool { return strings.EqualFold(t, next) }); i++ {
		next = fmt.Sprintf("%s-%d", name, i)
	}
	return next
}

// targetNames lists the targets, and the names of the files among their pictures.
func targetNames(s *suite.Suite) []string {
	names := pictureNames(s)
	for name := range s.Targets() {
		names = append(names, name)
	}
	return names
}

func pictureNames(s *suite.Suite) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, imageFolder)) // a suite need not have the folder
	for _, e := range entries {
		names = append(names, stem(norm.NFC.String(e.Name())))
	}
	return names
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// targets lists the draft's targets that are more than a point, each once. The draft may be nil.
func (d *Draft) targets() (all []*Target) {
	if d == nil {
		return nil
	}
	add := func(t *Target) {
		if t != nil && !t.isPoint() && !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	steps := slices.Clone(d.Steps)
	var seen []*Target
	for _, s := range d.Screens {
		steps, seen = append(steps, s.Steps...), append(seen, s.See)
	}
	for _, p := range d.Popups {
		seen = append(seen, p.See)
	}
	for _, s := range steps {
		add(s.Target)
	}
	for _, t := range seen {
		add(t)
	}
	return all
}
