// Package event holds the plain types that the rest of midwatch passes around:
// log lines, results, and the events from which the record is built.
package event

import (
	"fmt"
	"time"
)

// A Mark counts the times that the logs were read to their end ahead of a
// launch or an input. Comparing marks orders lines and inputs exactly, where
// two readings of a clock could tie.
type Mark int

// A Line is one line of the game's log, without colour codes or line ending.
type Line struct {
	Source string    // "output", or the file's path
	Text   string    // what anchors are matched against
	Shown  string    // Text with secrets masked: the only form that is stored or printed
	At     time.Time // when its end arrived
	Mark   Mark      // the mark in force when its first byte arrived
	Header Header    // empty unless the log keeps one apart from the text

	RPC     string // the name of the received RPC that it reports, if any
	State   string // the name of the state that it enters, if any
	Fatal   bool   // it says that the game has crashed
	Ignored bool   // never an anchor or a sign of life

	// A game may write one line to several logs. All but the first are echoes,
	// and have the first one's serial, or zero if it is long past.
	Echo   bool
	Serial int
}

// A Header is what a system's log says of a line, beside its text.
type Header struct {
	Level  Level
	Tag    string
	Thread string // or the process
	Stamp  string // the same for all lines of one message
}

// Priority returns the level that a system's log means by a letter.
func Priority(letter byte) Level {
	switch letter {
	case 'W':
		return WarningLevel
	case 'E', 'F', 'A':
		return ErrorLevel
	}
	return InfoLevel
}

// An Exit tells how the game's process ended.
type Exit struct {
	Code     int    // the exit status, or -1 if there is none
	Signal   string // such as "SIGSEGV"; empty if the process ended by itself
	Cause    string // what the system says the game did, such as "had a Java crash"; may be empty
	Innocent bool   // the system ended it for reasons of its own, such as an update
	Hung     bool   // it did not end, but the system gave up on it
}

func (e Exit) String() string {
	if e.Cause != "" {
		return e.Cause
	}
	if e.Signal != "" {
		return "was ended by " + e.Signal
	}
	return fmt.Sprintf("exited with status %d", e.Code)
}
