package event

// A Clue tells programs what a result's detail tells people, so that none has to read the sentence.
type Clue struct {
	Sign   Sign   `json:",omitempty"`
	Target string `json:",omitempty"` // that was looked for, and not found
	Route  Reason `json:",omitempty"` // with [NoRoute]: why the route's step failed
}

// A Sign is what was seen in place of an awaited line or target.
type Sign string

// The signs.
const (
	LineTaken    Sign = "line_taken" // by another expect
	LineEarly    Sign = "line_early"
	LineHeldBack Sign = "line_held_back" // until the game ended
	OtherLines   Sign = "other_lines"
	NoLines      Sign = "no_lines"
	Veiled       Sign = "veiled"
	Twins        Sign = "twins"
	Restless     Sign = "restless"
	NearMiss     Sign = "near_miss"
)
