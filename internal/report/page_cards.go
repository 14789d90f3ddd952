package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/verdict"
)

// A card shows a finding with the files of it that were kept.
type card struct {
	*finding
	Run     *event.Run
	Film    []still
	GameLog string // the address of its first cycle's log, or ""
}

// A still is a picture in the run's folder.
type still struct{ URL, Caption string }

// A cardList is findings of one kind: a card for each of the first, and a line for each of the next.
type cardList struct {
	Shown []card
	Lines capped[card]
}

func (p *page) Cards(list []*finding) cardList {
	n := min(len(list), mostCards)
	lines := each(list[n:], func(f *finding) card { return card{finding: f, Run: &p.Run} })
	return cardList{each(list[:n], func(f *finding) card {
		film := p.film(slices.Concat(p.leadUp(f), f.First.Pictures))
		if n := len(film); n > 0 && strings.HasSuffix(film[n-1].Caption, "-"+string(f.Reason)+".png") {
			film[n-1].Caption = "at the verdict"
		}
		if f.Reason.Verdict() == event.Evidence {
			film = p.lastScreens(f)
		}
		return card{f, &p.Run, film, p.link(event.Cycle{N: f.Cycles[0], Device: f.Device}.Dir() + "/game.log")}
	}), capAt(lines, 2*mostRows)}
}

// leadUp is the frames before a finding: its own, or else those of its incident.
func (p *page) leadUp(f *finding) []string {
	if t := f.First.Trace; t != nil && len(t.Film) > 0 {
		return t.Film
	}
	for _, i := range p.Incidents {
		if i.Cycle == f.Cycles[0] && i.Device == f.Device && i.Cause == f.Reason && (i.Case == f.First.Case || f.First.Case == "") {
			return i.Film
		}
	}
	return nil
}

// lastScreens is a picture of each case, since a person has to judge each.
func (p *page) lastScreens(f *finding) (screens []still) {
	for _, c := range capAt(f.Cases, 2*mostRows).Shown {
		if film := p.film(c.Pictures); len(film) > 0 {
			screens = append(screens, still{film[len(film)-1].URL, c.ID})
		}
	}
	return screens
}

func (c card) Struck() capped[struck] { return capAt(c.Cases, mostGroups) }

// Skipped lists more cases than Struck, since each is work for a person.
func (c card) Skipped() capped[struck] { return capAt(c.Cases, 2*mostRows) }

func (c card) CycleList() string {
	return prose.Some(each(c.Cycles, strconv.Itoa))
}

// link is the relative address of a file of the run, or "" if it is not there.
func (p *page) link(name string) string {
	if !filepath.IsLocal(filepath.FromSlash(name)) || !p.kept(name) {
		return ""
	}
	return "./" + strings.Join(each(strings.Split(name, "/"), url.PathEscape), "/")
}

var frameAge = regexp.MustCompile(`-([\d.]+)s-before\.`)

// film picks a strip from the pictures that exist. It ends with the last, and
// its steps grow towards the first, since the end tells the most.
func (p *page) film(names []string) (strip []still) {
	const most = 6
	var all []still
	for _, name := range names {
		if address := p.link(name); address != "" {
			caption := path.Base(name)
			if age := frameAge.FindStringSubmatch(caption); age != nil {
				caption = age[1] + " s before"
			}
			all = append(all, still{address, caption})
		}
	}
	for i := min(most, len(all)) - 1; i >= 0; i-- {
		back := i + max(0, len(all)-most)*i*i/((most-1)*(most-1))
		strip = append(strip, all[len(all)-1-back])
	}
	return strip
}

// An incidentCard is the incidents of one cause.
type incidentCard struct {
	Cause          event.Reason
	Count          int
	Cost, Remedies string
	Film           []still // of the first
	Each           capped[event.Incident]
}

func (p *page) IncidentCards() []incidentCard {
	return each(byCause(p.Incidents), func(c cause) incidentCard {
		return incidentCard{c[0].Cause, len(c), c.cost(), c.remedies(), p.film(c[0].Film), capAt(c, mostCards)}
	})
}

// A changedLook is a group of snapshots to look at, beside the usual look if there is one.
type changedLook struct {
	Name, What, Approve string
	Device              string
	Count, FirstCycle   int
	Film                []still
}

func (p *page) changedLooks() capped[changedLook] {
	first := capAt(oddLooks(p.Run), mostCards)
	return capped[changedLook]{each(first.Shown, func(l look) changedLook {
		shown := l.odd.Shown(p.kept)
		film := []still{{p.link(shown.Picture), "This look"}, {p.link(shown.Marked), "Marked"}}
		if l.usual != nil {
			film = append(film, still{p.link(l.usual.Shown(p.kept).Picture), "The usual look"})
		}
		return changedLook{
			Name: seriesName(shown), What: cmp.Or(verdict.Flagged(shown.Flags), "looks unlike its largest group"),
			Approve: fmt.Sprintf("midwatch approve --run %s --case %s --name %s --group %d", prose.ShellWord(p.ID), prose.ShellWord(shown.Case), prose.ShellWord(shown.Name), shown.Group),
			Device:  shown.Device, Count: len(l.odd), FirstCycle: l.odd[0].Cycle, Film: slices.DeleteFunc(film, func(s still) bool { return s.URL == "" }),
		}
	}), first.More}
}
