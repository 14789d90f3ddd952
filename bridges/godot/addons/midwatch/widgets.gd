# Tells where widgets are in the window, what they say, and whether a player
# could press them.

# A Place is what a node hands down to its children.
class Place:
	var path = ""
	var hider = null # the outermost node that makes it invisible
	var clip = Rect2() # the part of the window that it may draw on
	var view = null # the place of its viewport
	var to_window = Transform2D() # from its viewport's coordinates


var engine
var index
var cover
var places = {} # node: Place, for the length of one request


func _init(an_engine, an_index, a_cover):
	engine = an_engine
	index = an_index
	cover = a_cover


func named(paths):
	var found = []
	for path in paths:
		var list = []
		for control in index.named(str(path)):
			list.append(_describe(control, true))
		found.append(list)
	return _reply(found)


func every():
	var list = []
	for node in index.below(index.root, []):
		if node is Control:
			list.append(_describe(node, false))
	return _reply([list])


func _reply(found):
	places.clear()
	var size = engine.window_size()
	return {"width": int(size.x), "height": int(size.y), "found": found}


func _describe(control, tell_cover):
	var place = _place(control)
	var whole = _bounds(control, place)
	var shown = engine.overlap(whole, place.clip)
	var on_screen = shown.size.x >= 1 and shown.size.y >= 1
	var rect = shown if on_screen else whole
	var from = rect.position.round()
	var size = rect.end.round() - from
	var widget = {
		"path": place.path,
		"kind": control.get_class(),
		"rect": [int(from.x), int(from.y), int(size.x), int(size.y)],
		"reach": "reachable",
	}
	var text = _text(control)
	if text != "":
		widget["text"] = _printable(text)

	var by = place.hider
	if by == null and control.self_modulate.a <= 0 and control.get_child_count() == 0:
		by = control
	if by != null:
		widget["reach"] = "hidden"
	elif not on_screen:
		widget["reach"] = "off_screen"
	else:
		by = _cover(control, (from + size / 2).floor()) if tell_cover else null
		if by == control: # a rotated widget whose visible corner misses the centre
			widget["reach"] = "off_screen"
			by = null
		elif by != null:
			widget["reach"] = "covered"
		elif cover.is_disabled(control):
			widget["reach"] = "disabled"
	if by != null:
		widget["by"] = _place(by).path
	return widget


# Follows a press through each viewport on the way to the control.
func _cover(control, point):
	var target = control
	var by = _thief(control, point) if engine.VIEWPORTS_GO_FIRST and cover.takes_presses(control) else null
	while target != null:
		var at = engine.apply(_place(target).to_window.affine_inverse(), point)
		var here = cover.of(target, at)
		if here != null:
			by = control if here == target else here
		var host = target.get_viewport().get_parent()
		target = host if engine.shows(host, target.get_viewport()) else null
	return by


# Returns the control of an inner viewport that gets the press, although it is
# drawn behind.
func _thief(control, point):
	for viewport in index.viewports:
		var host = viewport.get_parent()
		if not engine.shows(host, viewport) or host.get_viewport() != control.get_viewport():
			continue
		var place = _place(viewport)
		if host.is_processing_input() and host.can_process() and not viewport.gui_disable_input and place.hider == null and place.clip.has_point(point):
			var hit = cover.under(viewport, engine.apply(place.to_window.affine_inverse(), point), null)
			if hit != null:
				return hit
	return null


func _place(node):
	if places.has(node):
		return places[node]
	var place = Place.new()
	places[node] = place
	if node == index.root:
		place.to_window = engine.root_transform(node)
		place.clip = engine.apply(place.to_window, engine.canvas_rect(node))
		return place
	var parent = node.get_parent()
	var above = _place(parent)
	place.path = above.path + "/" + str(node.name)
	place.to_window = above.to_window
	place.view = above.view if above.view != null and not (parent is Viewport) else above
	if node is Viewport:
		_enter_viewport(node, place, above)
		return place

	# Only an unbroken line of canvas items hands down clipping and invisibility.
	var inherits = node is CanvasItem and parent is CanvasItem and not engine.is_top_level(node)
	var source = above if inherits else place.view
	place.clip = source.clip
	place.hider = source.hider
	if inherits and parent is Control and engine.clips_drawing(parent):
		place.clip = engine.overlap(place.clip, _bounds(parent, above))
	if place.hider == null and node is CanvasItem:
		if not node.is_visible_in_tree():
			place.hider = _outermost_invisible(node)
		elif node.modulate.a <= 0:
			place.hider = node
	return place


func _enter_viewport(viewport, place, above):
	var host = viewport.get_parent()
	if engine.shows(host, viewport):
		var scale = engine.size(host) / Vector2(viewport.size) if host.stretch else Vector2(1, 1)
		var stretch = Transform2D(Vector2(scale.x, 0), Vector2(0, scale.y), Vector2())
		place.to_window = above.to_window * host.get_global_transform_with_canvas() * stretch * viewport.get_final_transform()
		place.hider = above.hider
		place.clip = engine.overlap(above.clip, engine.apply(place.to_window, engine.canvas_rect(viewport)))
	elif viewport.is_class("Window"):
		place.to_window = engine.window_transform(viewport)
		place.hider = null if viewport.visible else viewport
		place.clip = engine.overlap(_place(index.root).clip, engine.apply(place.to_window, engine.canvas_rect(viewport)))
	# Any other viewport is a texture that may be drawn anywhere, so its clip stays empty.


func _outermost_invisible(item):
	var found = item
	var node = item
	while node is CanvasItem or node is CanvasLayer:
		if node.get("visible") == false:
			found = node
		if node is CanvasLayer:
			break
		node = node.get_parent()
	return found


func _bounds(control, place):
	return engine.apply(place.to_window * control.get_global_transform_with_canvas(), Rect2(Vector2(), engine.size(control)))


# Returns the text as the player reads it.
func _text(control):
	if control is Label:
		var text = engine.translated(control, control.text)
		return text.to_upper() if control.uppercase else text
	if control is Button or control is LinkButton:
		return engine.translated(control, control.text)
	if control is LineEdit:
		return "*".repeat(control.text.length()) if control.secret else control.text
	if control is RichTextLabel:
		return engine.plain_text(control)
	if control is Range:
		return str(control.value).trim_suffix(".0")
	var own = control.get("text")
	return own if typeof(own) == TYPE_STRING else ""


# Godot 3 would write control characters into JSON as they are.
func _printable(text):
	if text.strip_escapes() != text:
		for code in range(1, 32):
			if not (char(code) in "\t\n\r"):
				text = text.replace(char(code), " ")
	return text
