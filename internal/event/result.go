package event

import (
	"slices"
	"time"
)

// A Verdict is what a case came to.
type Verdict string

// The six verdicts.
const (
	Pass     Verdict = "PASS"     // every step ran, and an anchor matched
	Fail     Verdict = "FAIL"     // the game did wrong
	Evidence Verdict = "EVIDENCE" // it ran, but the machine cannot conclude
	Blocked  Verdict = "BLOCKED"  // it began, and the automation or the rig stopped it
	Skip     Verdict = "SKIP"     // it never began
	NA       Verdict = "NA"       // out of scope
)

// Verdicts lists the verdicts in the order in which they are shown.
func Verdicts() []Verdict { return []Verdict{Pass, Fail, Evidence, Blocked, Skip, NA} }

// Judged reports whether the machine came to a conclusion.
func (v Verdict) Judged() bool { return v == Pass || v == Fail }

// A Reason says why a case has its verdict. Each belongs to one verdict, so a
// result cannot pair them wrongly.
type Reason string

// The reason codes, by verdict. docs/verdicts.md explains each.
const (
	AnchorMatched Reason = "anchor_matched"

	AnchorMissing Reason = "anchor_missing"
	AnchorLate    Reason = "anchor_late"
	ForbiddenLine Reason = "forbidden_line"
	WrongValue    Reason = "wrong_value"
	Crashed       Reason = "crashed"
	Stalled       Reason = "stalled"

	ScreenOnly    Reason = "screen_only"
	ScreenDiffers Reason = "screen_differs"
	AnchorShared  Reason = "anchor_shared"
	StateUnproven Reason = "state_unproven"

	TargetNotFound Reason = "target_not_found"
	TargetHidden   Reason = "target_hidden"
	TargetRemained Reason = "target_remained"
	NoRoute        Reason = "no_route"
	LaunchFailed   Reason = "launch_failed"
	HookFailed     Reason = "hook_failed"
	DeviceLost     Reason = "device_lost"
	LogLost        Reason = "log_lost"
	BridgeLost     Reason = "bridge_lost"
	CaptureFailed  Reason = "capture_failed"
	InputRefused   Reason = "input_refused"
	Disturbed      Reason = "disturbed"
	ValueUnknown   Reason = "value_unknown"
	Cutoff         Reason = "cutoff"
	Interrupted    Reason = "interrupted"

	Skipped        Reason = "skipped"
	NotAutomated   Reason = "not_automated"
	TargetUnmapped Reason = "target_unmapped"
	StateLost      Reason = "state_lost"
	RunCutShort    Reason = "run_ended"

	NotApplicable Reason = "not_applicable"
)

// FailReasons lists the reasons of a FAIL.
func FailReasons() []Reason {
	return []Reason{AnchorMissing, AnchorLate, ForbiddenLine, WrongValue, Crashed, Stalled}
}

// Verdict returns the verdict that the reason belongs to. A reason that this
// version does not know counts as BLOCKED, never as a pass.
func (r Reason) Verdict() Verdict {
	if r == AnchorMatched { // nearly all of a long night, which views go through many times
		return Pass
	}
	if slices.Contains(FailReasons(), r) {
		return Fail
	}
	switch r {
	case ScreenOnly, ScreenDiffers, AnchorShared, StateUnproven:
		return Evidence
	case Skipped, NotAutomated, TargetUnmapped, StateLost, RunCutShort:
		return Skip
	case NotApplicable:
		return NA
	default:
		return Blocked
	}
}

// Rig reports whether the reason lies with the device and what surrounds it,
// rather than with the game or the suite.
func (r Reason) Rig() bool {
	switch r {
	case LaunchFailed, HookFailed, DeviceLost, LogLost, BridgeLost, CaptureFailed, InputRefused:
		return true
	default:
		return false
	}
}

// A Proof is a kind of evidence. Stronger kinds are greater.
type Proof int

// The kinds of evidence, weakest first.
const (
	NoProof Proof = iota
	ScreenProof
	LogProof
	StateProof
	RPCProof
)

func (p Proof) String() string { return [...]string{"", "screen", "log", "state", "rpc"}[p] }

// A Split books each instant of a case or a step once.
type Split struct {
	Product  time.Duration // from an input until its anchor or screen came
	Waits    time.Duration // fixed waits
	Harness  time.Duration // all else
	Recovery time.Duration
}

// Total is the whole time that was booked.
func (s Split) Total() time.Duration { return s.Product + s.Waits + s.Harness + s.Recovery }

// Chores are parts of the harness's time.
type Chores struct {
	Capture, Search, Input time.Duration
	Bridge                 time.Duration // asking the game itself
}

// A Trace is what led up to a result.
type Trace struct {
	Film []string // the last frames, oldest first, as in [Result.Pictures]
	Log  []string // the last lines of the cycle's log
}

// A Result is what one case came to in one cycle.
type Result struct {
	Case    string
	Reason  Reason
	Detail  string // what was seen, and what to do next
	Clue    Clue
	Proof   Proof // the strongest evidence that the verdict rests on
	Time    Split
	Harness Chores // what Time.Harness went on; the rest is waiting for the screen, and the record
	// Resolution is how far Time.Product may be out, since logs and screens are only looked at so often.
	Resolution time.Duration
	// Margin is the largest share of its window that a matched anchor took, from 0 to 1.
	Margin    float64
	Taps      int // without repeats
	Retaps    int
	Fallbacks int
	Popups    int  // closed during it, or on the way to it
	Astray    bool // its case has a known bug, and did not fail at that bug's step
	Steps     []Step
	Pictures  []string // relative to the run's folder, with forward slashes
	Trace     *Trace   // for a FAIL or BLOCKED; else nil
}

// Verdict returns the verdict of the result's reason.
func (r Result) Verdict() Verdict { return r.Reason.Verdict() }

// A Step is one step of a case as it ran.
type Step struct {
	Verb  string
	Place string // file and line in the suite
	Time  Split
}
