package studio

import (
	"image"

	"midwatch/internal/event"
	"midwatch/internal/studio/review"
	"midwatch/internal/studio/trial"
)

// State is all that the page shows but the screen and the log. It is sent whole
// whenever it changes. Its lists are never null.
type State struct {
	Suite     string    `json:"suite"`
	Platform  string    `json:"platform"`
	Cases     []CaseRow `json:"cases"`
	Screens   []string  `json:"screens"`
	Game      Game      `json:"game"`
	Recording bool      `json:"recording"`
	// Busy is set while an input that was played has yet to become a step.
	Busy     bool     `json:"busy"`
	Case     Case     `json:"case"`
	Warnings []string `json:"warnings"`
	// Conflict is set when a save was refused for a file that changed; reload ends it.
	Conflict bool `json:"conflict"`
	// Error is the last fault that no request was there to hear of.
	Error string `json:"error"`
	// Trial and Review are null until there is one.
	Trial  *trial.State  `json:"trial"`
	Review *review.State `json:"review"`
}

// A CaseRow names a case of the suite.
type CaseRow struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// A Status says what the game is doing.
type Status string

// The statuses.
const (
	Launching Status = "launching"
	Running   Status = "running"
	Lent      Status = "lent" // a trial has it
	Ended     Status = "ended"
)

// Game is the game's status, with a sentence if there is more to say.
type Game struct {
	Status Status `json:"status"`
	Detail string `json:"detail"`
}

// Case is the case being written.
type Case struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	At    string `json:"at"`
	Saved bool   `json:"saved"` // the suite's files hold all of it
	Steps []Step `json:"steps"`
}

// A Step is one step of the case. Commands name it by its index, from 0.
type Step struct {
	Verb   string  `json:"verb"`  // such as "tap" or "expect"
	Text   string  `json:"text"`  // what follows the verb
	Plain  bool    `json:"plain"` // it types text that would be saved as it is
	Target *Target `json:"target"`
	// Line is what an expect's pattern was made from, if that was done here.
	Line string `json:"line"`
	// Frame is the path of the picture that it was recorded on, or empty.
	Frame string   `json:"frame"`
	Notes []string `json:"notes"`
	// Offers are the best first. There are none once an expect follows the step.
	Offers []Offer `json:"offers"`
}

// A Target is what a step aims at.
type Target struct {
	Name    string `json:"name"`
	Box     Box    `json:"box"`
	Picture string `json:"picture"` // a path, or empty
	Widget  string `json:"widget"`
	Unique  bool   `json:"unique"`
	Stable  bool   `json:"stable"`
	Advice  string `json:"advice"`
}

// An Offer is an expect that could follow a step.
type Offer struct {
	Key  string `json:"key"`  // tells it from the step's others, whose order changes as lines come
	Kind string `json:"kind"` // "rpc", "state" or "log"
	Text string `json:"text"` // the name or the pattern, and what else the line must hold
	Line string `json:"line"` // that it was made from
	Note string `json:"note"`
}

// A Point is a place in the game's pixels.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

func (p Point) point() image.Point { return image.Point(p) }

// A Box is a rectangle in the game's pixels.
type Box struct {
	X int `json:"x"`
	Y int `json:"y"`
	W int `json:"w"`
	H int `json:"h"`
}

func boxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

func (b Box) rect() image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.W, b.Y+b.H) }

// The bodies of POST /do/NAME. Success is 204; a refusal is a 4xx with a sentence as plain text.
// Relaunch, new-case, save and reload take {}.
type (
	// tap, hold
	pressBody struct {
		Point
		Ms int `json:"ms"` // for hold
	}
	swipeBody struct {
		From Point `json:"from"`
		To   Point `json:"to"`
		Ms   int   `json:"ms"`
	}
	scrollBody struct {
		Point
		By Point `json:"by"` // notches; positive is right and down
	}
	keyBody struct {
		Key string `json:"key"` // as a suite writes it, such as "enter" or "ctrl+s"
	}
	typeBody struct {
		Text string `json:"text"`
	}
	recordBody struct {
		On bool `json:"on"`
	}
	// open-case, name-case. In name-case an empty field stays as it is.
	caseBody struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	}
	acceptBody struct {
		Step int    `json:"step"`
		Key  string `json:"key"` // the offer's
	}
	pickBody struct {
		Line string     `json:"line"` // its text
		Mark event.Mark `json:"mark"` // as the log gave it; zero if that is not known
		As   string     `json:"as"`   // "expect", "rpc" or "state"
	}
	// remove-step
	stepBody struct {
		Step int `json:"step"`
	}
	adjustBody struct {
		Step int `json:"step"`
		Box  Box `json:"box"`
	}
	renameBody struct {
		Step int    `json:"step"`
		Name string `json:"name"`
	}
	// mark-screen, mark-popup, snapshot. An empty name is made up.
	markBody struct {
		Name string `json:"name"`
		// Box shows the screen, or is the control that closes the popup. A screen needs none.
		Box *Box `json:"box"`
	}
)
