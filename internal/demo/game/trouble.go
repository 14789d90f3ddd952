package game

import (
	"time"

	"midwatch/internal/demo/fault"
)

// The two delays lie either side of the suite's `within`.
const (
	slowReply = 1200 * time.Millisecond
	lateReply = 4 * time.Second
	retryGap  = 200 * time.Millisecond
)

// Sites lists the calls at which a fault may be planned. The first of each in a
// cycle is made by the first case that expects its reply.
func Sites() []fault.Site {
	return []fault.Site{
		{Call: "SelectHero", Retap: true}, {Call: "ListMail", Retap: true}, {Call: "ClaimMail"}, {Call: "Rename"},
		{Call: "SaveSettings"}, {Call: "SetVolume"}, {Call: "EnterWorld", Retap: true}, {Call: "Travel", Retap: true},
		{Call: "Mine", Retap: true}, {Call: "Forge"}, {Call: "Collect", Retap: true}, {Call: "Explore"},
		{Call: "Recall", Retap: true}, {Call: "Rest"}, {Call: "ListItems", Retap: true}, {Call: "UseItem"},
		{Call: "Equip", Retap: true}, {Call: "SortBag", Retap: true}, {Call: "Sell"}, {Call: "ListOffers", Retap: true},
		{Call: "Purchase"}, {Call: "CancelOrder", Retap: true}, {Call: "MoreOffers"},
	}
}

// Harmless returns the trouble of a cycle with no plan, which costs no case.
func Harmless(cycle int) []fault.Fault {
	return append(fault.Warnings(cycle), fault.Fault{Kind: fault.KnownPopup, At: "EnterWorld"}, fault.Fault{Kind: fault.DroppedTap, At: "SortBag"})
}

// An ailment is what the faults so far have left the game with.
type ailment struct {
	cover     fault.Kind // the popup or the spinner that takes all input
	nextRetry time.Duration
	black     bool
	quit      bool
}

// derail does what a fault does in place of a call, and reports whether it is of that sort.
func (g *Game) derail(c call) bool {
	switch c.fault {
	case fault.Crash, fault.Suspend, fault.Busy:
		g.seize(c.fault)
	case fault.Quit:
		g.quit = true
	case fault.ScriptError:
		g.logf(fatal, "script", "attempt to index a nil value in On%s", c.name)
	case fault.Spinner:
		g.cover = c.fault
	case fault.DroppedTap:
	default:
		return false
	}
	return true
}

// afflict does what a fault does once its call has been answered.
func (g *Game) afflict(c call) {
	switch c.fault {
	case fault.KnownPopup, fault.StrayPopup, fault.StuckPopup:
		g.cover, g.touch = c.fault, touch{}
	case fault.Black:
		g.black = true
	default:
	}
}

func (g *Game) retry() {
	if g.cover == fault.Spinner && g.now >= g.nextRetry {
		g.logf(info, "net", "reconnecting, attempt=%d", g.now/retryGap)
		g.nextRetry = g.now + retryGap
	}
}

func (g *Game) dismiss() {
	if g.cover == fault.KnownPopup || g.cover == fault.StrayPopup {
		g.cover = fault.None
	}
}
