package report

import (
	"fmt"
	"io"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// mostInMarkdown keeps each list within what a merge request's comment holds.
const mostInMarkdown = 8

// WriteMarkdown writes what the report asks of its reader. All text from the game
// or the suite is code, in which no site makes a link, a mention or markup.
func WriteMarkdown(w io.Writer, run event.Run, dir string) error {
	p, out := newPage(run, dir), &strings.Builder{}
	fmt.Fprintf(out, "# %s: %s\n\n", p.Headline(), code(run.Suite))
	for _, why := range p.Why {
		fmt.Fprintf(out, "- %s\n", code(why))
	}
	fmt.Fprintf(out, "- %s\n- Run %s on %s", p.judgedInBrief(), code(run.ID), code(p.DeviceLabel()))
	if run.Build != "" {
		fmt.Fprintf(out, ", build %s", code(run.Build))
	}
	out.WriteString("\n")
	markdownList(out, "What to do next", p.Todos(), func(t todo) string { return "- " + t.Action + ": " + code(t.Why) })
	card := func(f *finding) string {
		frequency := f.Frequency(run)
		if run.Shared() { // it names devices
			frequency = code(frequency)
		}
		return fmt.Sprintf("### %s, in %s\n\n%s\n", f.Title(), frequency, fenced(f.BugText(run)))
	}
	markdownList(out, "Game trouble", p.Game, card)
	markdownList(out, "Known bugs", p.KnownBugs(), func(k knownBug) string { return code(k.Sentence()) })
	markdownList(out, "Rig trouble", p.Rig, card)
	markdownList(out, "Where the suite got stuck", p.Suite, card)
	markdownList(out, "Devices", troubledFirst(p.table.devices), func(d *device) string { return "- " + code(d.Sentence()) })
	markdownList(out, "What befell the run", run.Notes, func(n event.Note) string { return "- " + code(noteSentence(n)) })
	markdownList(out, "Not judged", append(p.Evidence, p.Skips...), func(f *finding) string {
		return fmt.Sprintf("- %s: %s. %s", f.Title(), code(prose.Some(f.CaseIDs())), f.NextAction())
	})
	markdownList(out, "Warnings", warningsOf(run, false), func(w event.Warning) string {
		return fmt.Sprintf("- %d of %s: %s, %s", w.Cycles, prose.Count(p.Attempted(), "cycle", "cycles"), code(w.Template), code(warningAge(w)))
	})
	markdownList(out, "Not measured", p.Unseen, func(gap string) string { return "- " + code(gap) })
	_, err := io.WriteString(w, prose.Plain(out.String()))
	return err
}

func markdownList[T any](out io.Writer, title string, list []T, item func(T) string) {
	if len(list) == 0 {
		return
	}
	first := capAt(list, mostInMarkdown)
	_, _ = fmt.Fprintf(out, "\n## %s\n\n%s\n", title, strings.Join(each(first.Shown, item), "\n"))
	if first.More > 0 {
		_, _ = fmt.Fprintf(out, "\nAnother %d are in %s.\n", first.More, PageName)
	}
}

// backticks is a longer row of them than any in the text.
func backticks(text, least string) string {
	for strings.Contains(text, least) {
		least += "`"
	}
	return least
}

func code(text string) string {
	text = strings.Join(strings.Fields(prose.Clip(text, longestText)), " ")
	ticks := backticks(text, "`")
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func fenced(text string) string {
	fence := backticks(text, "```")
	return fence + "text\n" + text + "\n" + fence
}
