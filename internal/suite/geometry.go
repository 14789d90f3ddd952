package suite

import (
	"fmt"
	"image"
	"regexp"
	"strconv"
)

var sizeSyntax = regexp.MustCompile(`^(\d{1,5}) ?[xX×] ?(\d{1,5})$`)

func (l *loader) size(n *node) image.Point {
	remedy := fmt.Sprintf("Write WIDTHxHEIGHT in pixels, such as 1920x1080, each at most %d.", maxSide)
	size, _ := parsed(l, n, "a size", remedy, ParseSize)
	return size
}

// ParseSize reads a screen's size, such as 1920x1080.
func ParseSize(text string) (image.Point, bool) {
	m := sizeSyntax.FindStringSubmatch(text)
	if m == nil {
		return image.Point{}, false
	}
	w, _ := strconv.Atoi(m[1])
	h, _ := strconv.Atoi(m[2])
	return image.Pt(w, h), min(w, h) > 0 && max(w, h) <= maxSide
}

// numbers reads a list of count numbers from low to high, or returns nil.
func (l *loader) numbers(n *node, shape string, count, low, high int) []int {
	if len(n.items) != count {
		l.mismatch(n, fmt.Sprintf("%d numbers", count), "Write "+shape+".")
		return nil
	}
	values, all := make([]int, count), true
	for i, item := range n.items {
		v, ok := l.integer(item, low, high)
		values[i], all = v, all && ok
	}
	if !all {
		return nil
	}
	return values
}

func (l *loader) point(n *node, screen image.Point) *image.Point {
	v := l.numbers(n, "[x, y]", 2, 0, maxSide)
	if v == nil {
		return nil
	}
	p := image.Pt(v[0], v[1])
	l.onScreen(n, "the point", pixel(p), screen)
	return &p
}

func pixel(p image.Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))} }

func (l *loader) region(n *node, screen image.Point) image.Rectangle {
	v := l.numbers(n, "[x, y, width, height]", 4, 0, maxSide)
	if v == nil {
		return image.Rectangle{}
	}
	r := image.Rect(v[0], v[1], v[0]+v[2], v[1]+v[3])
	if r.Empty() {
		l.fail(n.Position, "the region is empty", "Write [x, y, width, height], with a width and a height above zero.")
	}
	l.onScreen(n, "the region [x, y, width, height]", r, screen)
	return r
}

// offset reads a movement of at most limit each way.
func (l *loader) offset(n *node, limit int) image.Point {
	v := l.numbers(n, "[dx, dy]", 2, -limit, limit)
	if v == nil {
		return image.Point{}
	}
	if v[0] == 0 && v[1] == 0 {
		l.fail(n.Position, "this moves by nothing", "Write a distance other than zero; positive is right and down.")
	}
	return image.Pt(v[0], v[1])
}

func (l *loader) onScreen(n *node, what string, r image.Rectangle, size image.Point) {
	if size != (image.Point{}) && !r.In(image.Rectangle{Max: size}) {
		l.fail(n.Position, fmt.Sprintf("%s does not lie inside the %dx%d screen", what, size.X, size.Y),
			"Count pixels from [0, 0] at the top left, or set `screen` to the size at which they were taken.")
	}
}
