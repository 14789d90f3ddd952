package game

import (
	"slices"
	"time"
)

// state is all that the rules decide and the layout shows.
type state struct {
	place   place
	entered time.Duration

	name   string
	draft  string // in the name field
	class  class
	health int
	blade  int // how often the sword was reforged
	gold   int
	items  []stack
	worn   item

	gift         bool // waits in the mail
	music, sound bool
	volume       int // 0 to 100

	pan          int // how far the map is dragged to the east
	island, left island
	sailed       time.Duration // when the ship left

	chosen  item // in the bag
	shelf   int  // the first offer that the shop shows
	ordered item

	toast      string
	toastUntil time.Duration
}

const (
	fullHealth  = 100
	mostGold    = 99_999 // keeps the crown out of reach, however long the night
	mostItems   = 99
	longestName = 14
	mapWidth    = 320 // beyond the screen
	shelfRows   = 4
)

func newState() state {
	return state{
		name: "Wayfarer", health: 64, gold: 1250,
		music: true, sound: true, volume: 40,
		items: []stack{{potion, 5}, {sword, 1}, {ore, 12}, {gem, 3}, {shield, 1}, {elixir, 2}},
	}
}

func (s *state) count(it item) int {
	for _, st := range s.items {
		if st.item == it {
			return st.count
		}
	}
	return 0
}

// add puts items in the bag or, with n below zero, takes them out.
func (s *state) add(it item, n int) {
	n = min(s.count(it)+n, mostItems)
	i := slices.IndexFunc(s.items, func(st stack) bool { return st.item == it })
	switch {
	case i < 0:
		s.items = append(s.items, stack{it, n})
	case n > 0:
		s.items[i].count = n
	default:
		s.items = slices.Delete(s.items, i, i+1)
	}
}

func (s *state) earn(gold int) { s.gold = min(s.gold+gold, mostGold) }

// announce shows a message for about as long as it takes to read.
func (g *Game) announce(text string) {
	g.toast, g.toastUntil = text, g.now+1500*time.Millisecond
}
