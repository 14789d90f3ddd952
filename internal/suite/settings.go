package suite

import (
	"cmp"

	"midwatch/internal/gamelog"
)

// settings reads the suite file. What a key refers to comes before it in the table.
func (l *loader) settings(n *node) {
	s := l.suite
	l.fields(n, "the suite",
		field{"devices", optional, l.devices},
		field{"secrets", optional, l.secrets},
		field{"name", optional, func(n *node) { s.Name = cmp.Or(l.label(n), s.Name) }},
		field{"screen", optional, into(&s.Screen, l.size)},
		field{"platforms", required, l.platforms},
		field{"log", optional, l.logRules},
		field{"targets", optional, l.declareTargets},
		field{"routines", optional, l.declareRoutines},
		field{"screens", optional, l.declareScreens},
		field{"popups", optional, l.popups},
		field{"cases", optional, l.cases},
		field{"limits", optional, l.limits},
		field{"gates", optional, l.gates},
		field{"notify", optional, l.notify},
		field{"reset", optional, into(&s.Keep, l.keeps)},
	)
}

func (l *loader) keeps(n *node) bool {
	return oneOf(l, n, "a way to reset the game", "relaunch", "keep") == "keep"
}

func (l *loader) limits(n *node) {
	limits := &l.suite.Limits
	l.fields(n, "limits", append(l.stepLimits(limits),
		field{"cycle", optional, into(&limits.Cycle, l.duration)},
		field{"offline", optional, into(&limits.Offline, l.duration)},
	)...)
}

// stepLimits are those that a case may have of its own.
func (l *loader) stepLimits(limits *Limits) []field {
	return []field{
		{"find", optional, into(&limits.Find, l.duration)},
		{"within", optional, into(&limits.Within, l.duration)},
		{"react", optional, into(&limits.React, l.duration)},
		{"stall", optional, into(&limits.Stall, l.duration)},
		{"launch", optional, into(&limits.Launch, l.duration)},
		{"case", optional, into(&limits.Case, l.duration)},
	}
}

func (l *loader) logRules(n *node) {
	rules := &l.suite.Log
	l.fields(n, "log",
		field{"format", optional, func(n *node) { rules.Format = oneOf(l, n, "a log format", gamelog.Formats()...) }},
		field{"rpc", optional, into(&rules.RPC, l.namingPattern("rpc"))},
		field{"state", optional, into(&rules.State, l.namingPattern("state"))},
		field{"fatal", optional, into(&rules.Fatal, l.filters)},
		field{"ignore", optional, func(n *node) { rules.Ignore = append(rules.Ignore, l.filters(n)...) }},
	)
}
