package calibrate

import (
	"cmp"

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

// likely gives the cause that a result's reason and its clue point to.
func likely(reason event.Reason, clue event.Clue) Cause {
	if cause, known := map[event.Sign]Cause{
		event.LineTaken: SharedAnchor, event.LineEarly: EarlyAnchor, event.LineHeldBack: BufferedLog, event.OtherLines: OtherLines, event.NoLines: SilentLog,
		event.Veiled: HiddenTarget, event.Twins: Ambiguous, event.NearMiss: NearMiss, event.Restless: Other,
	}[clue.Sign]; known {
		return cause
	}
	if reason = cmp.Or(clue.Route, reason); reason.Rig() {
		return RigFault
	}
	return cmp.Or(map[event.Reason]Cause{
		event.AnchorShared: SharedAnchor, event.AnchorLate: LateAnchor,
		event.TargetHidden: HiddenTarget, event.TargetUnmapped: UnmappedTarget, event.TargetNotFound: AbsentTarget,
	}[reason], Other)
}
