package fault

import (
	"math/rand/v2"
	"slices"
)

// The moments, other than calls, at which something can strike.
const (
	AtLaunch = "launch"
	AtLoad   = "load"
)

// A Fault strikes the first time in its cycle that the game comes to At.
type Fault struct {
	Kind Kind
	At   string
}

// A Site is a call that the game makes to its server.
type Site struct {
	Call  string
	Retap bool // a plain tap makes it, and may be repeated
}

// A Plan deals faults to cycles, one at most to each, from a deck of all kinds
// that is shuffled anew when it runs out.
type Plan struct {
	Seed  uint64
	Every int // cycle 1 has a fault, and so has each that comes so many later
	Skip  int // cycles of the plan that other runs play
}

// Faults returns what is to happen in a cycle of a game with these sites.
func (p Plan) Faults(cycle int, sites []Site) []Fault {
	n := p.Skip + cycle - 1
	faults := Warnings(n + 1)
	if p.Every < 1 || n%p.Every != 0 {
		return faults
	}
	deck, dealt := Kinds(), n/p.Every
	dice := rand.New(rand.NewPCG(p.Seed, uint64(dealt/len(deck))))
	kind := deck[dice.Perm(len(deck))[dealt%len(deck)]]
	switch kind {
	case FailedLaunch, Deaf:
		return append(faults, Fault{kind, AtLaunch})
	case DroppedTap:
		sites = slices.DeleteFunc(slices.Clone(sites), func(s Site) bool { return !s.Retap })
	default:
	}
	dice = rand.New(rand.NewPCG(dice.Uint64(), uint64(n)))
	return append(faults, Fault{kind, sites[dice.IntN(len(sites))].Call})
}

// Warnings returns a warning for one of each two cycles.
func Warnings(cycle int) []Fault {
	if rand.New(rand.NewPCG(0, uint64((cycle+1)/2))).IntN(2) == cycle%2 {
		return []Fault{{Warning, AtLoad}}
	}
	return nil
}
