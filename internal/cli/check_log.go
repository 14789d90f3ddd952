package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"midwatch/internal/doctor"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

// namesShown is how many of a pattern's names the terminal gets; --json has more.
const namesShown = 20

func matchLog(ctx context.Context, s *suite.Suite, path string) (*doctor.Matches, error) {
	f, err := openLog(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return doctor.MatchLog(ctx, s, path, f)
}

// matchesText puts what never matches last, where the reader ends up.
func matchesText(m *doctor.Matches) string {
	var found, missed strings.Builder
	for _, match := range slices.Concat(m.Patterns, m.Anchors) {
		if match.Count > 0 {
			found.WriteString(matchText(match))
		} else {
			missed.WriteString(missText(match))
		}
	}
	text := fmt.Sprintf("%s has %s.\n", m.File, lineCount(m.Lines))
	if m.Gap != "" {
		text += "Note: " + m.Gap + ".\n"
	}
	if found.Len() > 0 {
		text += "\nMatched:\n" + found.String()
	}
	if missed.Len() > 0 {
		text += "\nNever matched:\n" + missed.String()
	}
	return prose.Plain(text)
}

func lineCount(n int) string { return prose.Count(n, "line", "lines") }

func matchHeading(m *doctor.Match) string {
	text := "  " + m.Kind + " " + m.Pattern
	switch len(m.Places) {
	case 0:
		return text
	case 1:
		return fmt.Sprintf("%s (%s)", text, m.Places[0])
	default:
		return fmt.Sprintf("%s (%s and %d more)", text, m.Places[0], len(m.Places)-1)
	}
}

func matchText(m *doctor.Match) string {
	text := fmt.Sprintf("%s: %s\n", matchHeading(m), lineCount(m.Count))
	for _, line := range m.First {
		text += fmt.Sprintf("  %7d | %s\n", line.Line, line.Text)
		for _, group := range slices.Sorted(maps.Keys(line.Groups)) {
			if group != "name" || m.Names == nil {
				text += fmt.Sprintf("            %s = %q\n", group, line.Groups[group])
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(m.Names), func(a, b string) int { return cmp.Or(m.Names[b]-m.Names[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%d)", name, m.Names[name])
	}
	if len(names) > namesShown {
		names = append(names[:namesShown], "and more")
	}
	if len(names) > 0 {
		text += "    Names: " + strings.Join(names, ", ") + "\n"
	}
	return text
}

func missText(m *doctor.Match) string {
	text := matchHeading(m) + "\n"
	if m.Near != "" {
		text += fmt.Sprintf("    The log has %q. Did you mean that?\n", m.Near)
	}
	if m.WithoutWith > 0 {
		text += fmt.Sprintf("    Without its `with`, it would match %s.\n", lineCount(m.WithoutWith))
	}
	if m.Ignored > 0 {
		text += fmt.Sprintf("    log.ignore hides %s that it would match.\n", lineCount(m.Ignored))
	}
	return text
}
