package draft

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/suite"
	"midwatch/internal/suite/edit"
	"midwatch/internal/vision"
)

const imageFolder = "images"

func picturePath(name string) string { return imageFolder + "/" + name + ".png" }

func (t *Target) isPoint() bool {
	return t.Box.Empty() && t.Widget == "" && (t.Frame != nil || t.Name == "")
}

// Picture returns the part of the frame by which the target is found, or nil.
func (t *Target) Picture() image.Image {
	if t.Frame == nil || !t.Box.Overlaps(t.Frame.Rect) {
		return nil
	}
	if t.Cutout != nil {
		return t.Cutout
	}
	return t.Frame.SubImage(t.Box)
}

func (c *change) encode(t *Target) []byte {
	if t.Picture() == nil {
		return nil
	}
	if _, err := vision.NewTemplate(t.Picture()); err != nil {
		c.fail(fmt.Errorf("the crop of %s cannot be used: %w; drag a box around more of it", cmp.Or(t.Name, "a target"), err))
	}
	var b bytes.Buffer
	c.fail(png.Encode(&b, t.Picture()))
	return b.Bytes()
}

// entry says how a target is found. A frame that differs from the suite's screen is named, since scaling would blur the picture.
func (c *change) entry(t *Target, picture string) *yaml.Node {
	n := edit.Map()
	if t.Widget != "" {
		pair(n, "widget", c.text(string(t.Widget)))
	}
	if t.Picture() != nil {
		pair(n, "image", edit.Text(picture))
	}
	if t.Frame != nil && c.suite.Screen != (image.Point{}) && c.suite.Screen != t.Frame.Rect.Size() {
		pair(n, "screen", edit.Source(fmt.Sprintf("%dx%d", t.Frame.Rect.Dx(), t.Frame.Rect.Dy())))
	}
	if t.Index != 0 {
		pair(n, "index", number(t.Index))
	}
	if t.Offset != (image.Point{}) {
		pair(n, "offset", point(t.Offset))
	}
	return n
}

// targets names and writes the draft's targets, and returns those that it adds to the suite.
func (c *change) targets(d *Draft) (added []storedTarget) {
	known := c.suite.Targets()
	var settled []storedTarget
	var changedOnes []*Target
	looks := map[*Target]storedTarget{}
	for _, t := range d.targets() {
		if t.Box.Empty() && t.Widget == "" {
			continue
		}
		now := storedTarget{name: t.stored.name, path: t.stored.path, picture: c.encode(t), entry: edit.Line(c.entry(t, ""))}
		if looks[t] = now; t.Name == now.name && known[now.name] != nil && now.like(t.stored) {
			settled = append(settled, now)
		} else {
			changedOnes = append(changedOnes, t)
		}
	}
	for _, t := range changedOnes {
		now := looks[t]
		twin := slices.IndexFunc(settled, func(s storedTarget) bool { return s.like(now) && (!t.Named || s.name == t.Name) })
		switch {
		case twin >= 0:
			now = settled[twin]
		case t.Name == now.name && c.owns(now.name, t.stored) && !slices.ContainsFunc(settled, func(s storedTarget) bool { return s.name == t.Name }):
			c.writeTarget(t, now)
		default:
			if now.name, now.path = c.standIn(t, known), ""; now.name != "" {
				break
			}
			name := slug(c.suite, t.Name, "target")
			if t.Named && unmapped(known[t.Name]) {
				now.name, now.path = t.Name, c.newPicture(name)
				delete(known, t.Name)
			} else {
				now.name = free(name, append(targetNames(c.suite), c.newNames...))
				now.path = c.newPicture(now.name)
				added = append(added, now)
			}
			if t.Named && now.name != t.Name {
				c.notes = append(c.notes, fmt.Sprintf("The target %q is saved as %s, since its name is taken or unfit for a file.", c.suite.Secrets.Mask(t.Name), now.name))
			}
			c.writeTarget(t, now)
		}
		settled, c.names[t] = append(settled, now), now.name
		c.done = append(c.done, func() { t.Name, t.stored = now.name, now })
	}
	return added
}

func (s storedTarget) like(other storedTarget) bool {
	return s.entry == other.entry && bytes.Equal(s.picture, other.picture)
}

func unmapped(t *suite.Target) bool { return t != nil && !t.Visible() && t.Point == nil }

// owns reports whether a save wrote the target, and its picture is still as it was written.
func (c *change) owns(name string, stored storedTarget) bool {
	now, _ := c.root.ReadFile(stored.path)
	return name != "" && stored.path != "" && bytes.Equal(now, stored.picture)
}

// standIn returns the name of a target of the suite that a run would find where t is, or "".
func (c *change) standIn(t *Target, known map[string]*suite.Target) string {
	var finder *vision.Finder
	for _, name := range slices.Sorted(maps.Keys(known)) {
		old := known[name]
		if t.Named && name != t.Name || name == t.stored.name || old.Widget != t.Widget || old.Near != nil || old.Index != t.Index {
			continue
		}
		if t.Picture() == nil {
			if old.Offset == t.Offset {
				return name
			}
			continue
		}
		if t.Index != 0 || len(old.Images) != 1 {
			continue
		}
		q := vision.Query{Template: old.Images[0].Template, Screen: cmp.Or(old.Screen, c.suite.Screen), Region: old.Region, Zoom: 1}
		fit := q.Fit(t.Frame.Rect.Size())
		scale := func(p image.Point) image.Point { return image.Pt(int(float64(p.X)*fit), int(float64(p.Y)*fit)) }
		if !alike(image.Rectangle{Max: scale(q.Template.Size())}, image.Rectangle{Max: t.Box.Size()}) || !nearby(scale(old.Offset), t.Offset) {
			continue // without a search of the whole frame
		}
		if finder == nil {
			finder = &vision.Finder{}
			finder.Look(t.Frame)
		}
		if m := finder.Find(q); m.Found && len(m.Twins) == 0 && alike(m.Box, t.Box) {
			return name
		}
	}
	return ""
}

// alike reports whether two boxes share three quarters of what they cover.
func alike(a, b image.Rectangle) bool {
	both, either := a.Intersect(b), a.Union(b)
	return 4*both.Dx()*both.Dy() >= 3*either.Dx()*either.Dy()
}

// nearby allows for the rounding of a scaled offset.
func nearby(a, b image.Point) bool { return a.Sub(b).In(image.Rect(-2, -2, 3, 3)) }

func (c *change) writeTarget(t *Target, as storedTarget) {
	if as.picture != nil {
		c.pictures = append(c.pictures, edit.Content{Path: filepath.Join(c.suite.Dir, as.path), Data: as.picture})
	}
	entry := c.entry(t, as.path)
	if old := c.section("targets").under(as.name); old.node() != nil && old.node().Kind == yaml.MappingNode && !edit.Vacant(old.node()) {
		c.rewrite(old, entry, "widget", "image", "screen", "region", "index", "near", "apart", "offset")
	} else if onlyImage := len(entry.Content) == 2 && t.Widget == ""; !onlyImage {
		c.declare("targets", as.name, entry)
	} else if old.node() != nil || as.path != picturePath(as.name) {
		c.declare("targets", as.name, edit.Text(as.path))
	}
}

// tidy takes back the targets that earlier saves of the draft added, and that nothing names any more.
func (c *change) tidy(d *Draft, added []storedTarget) {
	for _, old := range d.added {
		for _, t := range d.targets() {
			if t.stored.name == old.name {
				old = t.stored // as it was last adjusted
			}
		}
		if c.mentioned("targets", old.name, old.name, old.path) {
			added = append(added, old)
		} else if c.owns(old.name, old) {
			c.delete(c.section("targets"), old.name)
			c.unused = append(c.unused, old.path)
		}
	}
	c.done = append(c.done, func() { d.added = added })
}

// Recrop gives the suite's target t.Name the picture, index and offset of t, and no region.
func (f *Folder) Recrop(t *Target) error {
	_, err := f.change(func(c *change) {
		old, entry := c.suite.Targets()[t.Name], c.section("targets").under(t.Name).node()
		switch {
		case old == nil:
			c.fail(fmt.Errorf("the suite has no target %q any more; record its step afresh", t.Name))
		case t.Picture() == nil:
			c.fail(fmt.Errorf("the box for %s is not on the frame; drag one around the target", t.Name))
		case len(old.Images) > 1:
			c.fail(fmt.Errorf("the target %s has several pictures; in an editor, leave only the one to replace, and reload", t.Name))
		case old.Point != nil && cmp.Or(old.Screen, c.suite.Screen, t.Frame.Rect.Size()) != t.Frame.Rect.Size():
			c.fail(fmt.Errorf("the target %s has a point that was taken on a screen of another size; remove it in an editor, and reload", t.Name))
		case edit.Holds(entry, func(n *yaml.Node) bool {
			return n.Kind == yaml.AliasNode || strings.Contains(suite.ShowBraces(n.Value), "${")
		}):
			c.fail(fmt.Errorf("the target %s is written with an alias or a variable; write it out in an editor, and reload", t.Name))
		case old.Widget != "" && (old.Index != t.Index || !nearby(old.Offset, t.Offset)):
			c.fail(fmt.Errorf("this crop needs an index or an offset that would also move the widget of %s; drag a box around just the control", t.Name))
		default:
			whole := *t
			whole.Widget = old.Widget
			c.writeTarget(&whole, storedTarget{name: t.Name, path: c.ownPicture(old), picture: c.encode(t)})
		}
	})
	return err
}

// ownPicture returns the path of a target's PNG if it lies in the suite and no other target uses it, and else a new one.
func (c *change) ownPicture(t *suite.Target) string {
	if len(t.Images) == 1 {
		file := path.Clean(t.Images[0].Path)
		_, err := c.root.Stat(file)
		own := err == nil && strings.EqualFold(path.Ext(file), ".png")
		for _, other := range c.suite.Targets() {
			own = own && (other == t || !slices.ContainsFunc(other.Images, func(i *suite.Image) bool { return strings.EqualFold(path.Clean(i.Path), file) }))
		}
		if own {
			return file
		}
	}
	return c.newPicture(slug(c.suite, t.Name, "target"))
}

// newPicture returns a path that no picture has, and takes it.
func (c *change) newPicture(name string) string {
	name = free(name, append(pictureNames(c.suite), c.newNames...))
	c.newNames = append(c.newNames, name)
	return picturePath(name)
}
