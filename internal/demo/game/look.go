package game

import "image"

// A look is all that decides how a widget is painted, and so the key to its sprite.
type look struct {
	style style
	size  image.Point
	text  string
	icon  icon
	tint  tint
	mood  mood
	value int // a percentage, a type size or a variant, as the style says
}

type style int

const (
	unseen style = iota
	panelStyle
	ribbonStyle
	wellStyle
	buttonStyle
	roundStyle // value: the percentage of a hold that has passed
	tileStyle
	haloStyle
	plateStyle
	toggleStyle // value: 100 when on
	barStyle    // value: the percentage filled
	fieldStyle  // value: 1 while the caret shows
	iconStyle
	labelStyle // value: the type size, as in the next two
	centredStyle
	captionStyle // centred and outlined, to be read against the sky
	logoStyle
	cloudStyle  // value: the depth, from 0 at the back
	islandStyle // value: the island
	farIslandStyle
	heroStyle // value: the class
	shipStyle
	dotStyle
)

type mood int

const (
	idle mood = iota
	pressed
	disabled
)

type tint int

const (
	white tint = iota
	muted
	amber
	green
	blue
	red
	violet
)

// An icon is one of these or the name of an item.
type icon string

const (
	anvilIcon   icon = "anvil"
	bagIcon     icon = "bag"
	chestIcon   icon = "chest"
	closeIcon   icon = "close"
	coinIcon    icon = "coin"
	compassIcon icon = "compass"
	gearIcon    icon = "gear"
	heartIcon   icon = "heart"
	leftIcon    icon = "left"
	mailIcon    icon = "mail"
	noteIcon    icon = "note"
	pickIcon    icon = "pick"
	quillIcon   icon = "quill"
	rightIcon   icon = "right"
	shopIcon    icon = "shop"
)
