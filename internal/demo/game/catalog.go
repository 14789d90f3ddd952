package game

// An item is named as in the log.
type item string

const (
	potion item = "potion"
	elixir item = "elixir"
	sword  item = "sword"
	shield item = "shield"
	ore    item = "ore"
	gem    item = "gem"
	crown  item = "crown"
)

type stack struct {
	item  item
	count int
}

type description struct {
	title, blurb string
	price        int
	heals        int
	wearable     bool
}

func (it item) describe() description {
	switch it {
	case potion:
		return description{title: "Ruby Potion", blurb: "Restores 20 health.", price: 50, heals: 20}
	case elixir:
		return description{title: "Sky Elixir", blurb: "Restores all health.", price: 120, heals: fullHealth}
	case sword:
		return description{title: "Gale Blade", blurb: "Lighter than the wind.", price: 900, wearable: true}
	case shield:
		return description{title: "Dawn Shield", blurb: "Has never been dented.", price: 640, wearable: true}
	case ore:
		return description{title: "Star Ore", blurb: "Three lumps feed the forge.", price: 30}
	case gem:
		return description{title: "Storm Gem", blurb: "Merchants pay well for it.", price: 300}
	case crown:
		return description{title: "Cloud Crown", blurb: "For whoever owns the sky.", price: 250_000, wearable: true}
	default:
		return description{}
	}
}

// offers lists every item, in the shop's order.
func offers() []item { return []item{potion, elixir, shield, sword, ore, gem, crown} }

type class int

const (
	knight class = iota
	ranger
	mage
	classes
)

func (c class) String() string { return [classes]string{"Knight", "Ranger", "Mage"}[c] }

type island int

const (
	hearth island = iota
	emberpeak
	frostholm
	mossgrove
	starfall
	islands
)

func (i island) String() string {
	return [islands]string{"Hearth", "Emberpeak", "Frostholm", "Mossgrove", "Starfall"}[i]
}
