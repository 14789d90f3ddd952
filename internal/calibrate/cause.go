package calibrate

import (
	"regexp"
	"strings"

	"midwatch/internal/event"
)

// A Cause is the likely kind of a failure, given that the build is good.
type Cause string

// The causes. docs/calibrate.md explains each.
const (
	SharedAnchor   Cause = "shared_anchor"
	LateAnchor     Cause = "late_anchor"
	EarlyAnchor    Cause = "early_anchor"
	BufferedLog    Cause = "buffered_log"
	OtherLines     Cause = "other_lines"
	SilentLog      Cause = "silent_log"
	HiddenTarget   Cause = "hidden_target"
	UnmappedTarget Cause = "unmapped_target"
	NearMiss       Cause = "near_miss"
	Ambiguous      Cause = "ambiguous_target"
	AbsentTarget   Cause = "absent_target"
	RigFault       Cause = "rig"
	Other          Cause = "other"
)

// Advice says what the cause means, and what usually mends it.
func (c Cause) Advice() string {
	return map[Cause]string{
		SharedAnchor:   "Two expects want the same line. Give each an anchor of its own, or the input that brings one.",
		LateAnchor:     "The line came after its window. Check that the right step awaits it before you widen `within`.",
		EarlyAnchor:    "The line came before the input. Move the expect up, or give it `since`.",
		BufferedLog:    "The game holds its log back. Make it flush each line; a wider window will not help.",
		OtherLines:     "Other lines came instead of the awaited one. Compare the anchor with them.",
		SilentLog:      "Nothing was logged. Check that the input lands, and that the suite reads the right log.",
		HiddenTarget:   "The target is there, but covered or disabled. Close what covers it, or add that to `popups`.",
		UnmappedTarget: "The target has no way of being found. Give it an image, a text or a point.",
		NearMiss:       "Something much like the target showed. Crop its image afresh from the picture.",
		Ambiguous:      "The target showed more than once. Give it a `region`, an `index` or `near`.",
		AbsentTarget:   "Nothing much like the target showed. Check the steps before it, its image and its region.",
		RigFault:       "The launch, a hook, the device or the host failed. Check the platform, and try `midwatch doctor`.",
		Other:          "No usual cause fits. Read the evidence, and check that this build is the good one.",
	}[c]
}

var (
	gameWords   = regexp.MustCompile(`“[^”]*”`)
	closeScore  = regexp.MustCompile(`scores (0\.[7-9]|1\.0)`) // every search has a best miss, however poor
	routeReason = regexp.MustCompile(`^The route to screen .*? failed \((\w+)\)`)
)

// likely reads a cause from a result's reason, and from what its detail says was seen.
func likely(reason event.Reason, detail string) Cause {
	if m := routeReason.FindStringSubmatch(detail); m != nil && reason == event.NoRoute {
		reason = event.Reason(m[1])
	}
	detail = gameWords.ReplaceAllString(detail, "")
	says := func(phrase string) bool { return strings.Contains(detail, phrase) }
	missing, unseen := reason == event.AnchorMissing, reason == event.TargetNotFound
	switch {
	case says("is probably buffered"):
		return BufferedLog
	case reason == event.AnchorShared, missing && says("a line counts once"):
		return SharedAnchor
	case reason == event.AnchorLate:
		return LateAnchor
	case missing && says("came before it"):
		return EarlyAnchor
	case missing && says("the log was silent"):
		return SilentLog
	case missing && !says("the game went on running") && !says(" showed within "):
		return OtherLines
	case reason == event.TargetHidden, unseen && says("Something covers it"):
		return HiddenTarget
	case reason == event.TargetUnmapped:
		return UnmappedTarget
	case unseen && says(" places, at "):
		return Ambiguous
	case unseen && (says("there but ") || closeScore.MatchString(detail)):
		return NearMiss
	case unseen && !says("never kept still"):
		return AbsentTarget
	case reason.Rig():
		return RigFault
	}
	return Other
}
