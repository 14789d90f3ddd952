# Works out which control a press would go to, in the engine's own order.

# A list or grid with more entries than this is searched by position.
const LONG_LIST = 64

var engine
var index
var target = null
var point = Vector2()
var stale = false # whether the search met a top that the index lacked


func _init(an_engine, an_index):
	engine = an_engine
	index = an_index


# Returns what keeps a press at a point of the control's viewport from it: null
# for nothing, and the control itself if the point misses it.
func of(control, at):
	var modal = engine.modal_over(control, at)
	if modal != null:
		return modal
	var node = control
	while node is CanvasItem:
		index.note_top(node)
		node = node.get_parent()
	var hit = under(control.get_viewport(), at, control)
	if hit == null or not _holds(control):
		return control
	var receiver = _receiver(control)
	if hit == control or _bubbles(hit, receiver):
		return null
	# A panel is not covered by its own contents.
	return null if not _is_pressable(receiver) and engine.is_above(control, hit) else hit


# Returns the frontmost control that takes presses at a point of the viewport.
# The sought one counts even if it ignores them.
func under(viewport, at, sought):
	target = sought
	point = at
	var hit = _topmost(viewport)
	while stale:
		hit = _topmost(viewport)
	return hit


func takes_presses(control):
	return _is_pressable(_receiver(control))


func is_disabled(control):
	var receiver = _receiver(control)
	if not _is_pressable(receiver):
		return false
	if receiver is BaseButton and (receiver.disabled or receiver.mouse_filter == Control.MOUSE_FILTER_IGNORE):
		return true
	if receiver.get("editable") == false or receiver.get("readonly") == true:
		return true
	return not receiver.can_process() or receiver.get_viewport().gui_disable_input


# Returns the button that the control is a part of, or else the control.
func _receiver(control):
	var node = control
	while node is CanvasItem and not (node is BaseButton):
		node = node.get_parent()
	return node if node is BaseButton and _bubbles(control, node) else control


func _is_pressable(control):
	if control is BaseButton or control.focus_mode == Control.FOCUS_ALL:
		return true
	return control.has_method("_gui_input") and control.get_script() != null or control.get_signal_connection_list("gui_input").size() > 0


func _bubbles(node, receiver):
	while node != receiver:
		if not (node is CanvasItem) or engine.is_top_level(node):
			return false
		if node is Control and node.mouse_filter == Control.MOUSE_FILTER_STOP:
			return false
		node = node.get_parent()
	return true


func _topmost(viewport):
	stale = false
	var best = null
	var best_rank = ""
	for top in index.tops.keys():
		if not top.is_visible_in_tree() or top.get_viewport() != viewport or top.is_class("TooltipPanel"):
			continue
		var hit = _search(top)
		if hit != null:
			var rank = "%d %011d %s" % [int(engine.goes_first(top)), _layer(top) + (1 << 32), index.order(top)]
			if rank > best_rank:
				best = hit
				best_rank = rank
	return best


func _layer(node):
	while node != null and not (node is Viewport):
		if node is CanvasLayer:
			return node.layer
		node = node.get_parent()
	return 0


# Searches front to back, and so never looks at what lies behind the target.
func _search(item):
	var inside = item is Control and _holds(item)
	if inside or not (item is Control and engine.clips_input(item)):
		var children = _near(item, engine.children(item))
		for i in range(children.size() - 1, -1, -1):
			var child = children[i]
			if not (child is CanvasItem) or not child.visible:
				continue
			if engine.is_top_level(child):
				stale = index.note_top(child) or stale
				continue
			var hit = _search(child)
			if hit != null:
				return hit
	if inside and (item == target or item.mouse_filter != Control.MOUSE_FILTER_IGNORE):
		return item
	return null


func _holds(control):
	var placed = control.get_global_transform_with_canvas()
	return placed.x.cross(placed.y) != 0 and engine.has_point(control, engine.apply(placed.affine_inverse(), point))


# Narrows a long list to the row at the point and two rows on either side.
func _near(item, children):
	if children.size() <= LONG_LIST or not (item is BoxContainer or item is GridContainer):
		return children
	var placed = item.get_global_transform_with_canvas()
	if placed.x.cross(placed.y) == 0:
		return []
	if item.has_method("is_layout_rtl") and item.is_layout_rtl():
		return children
	var axis = 0 if item is HBoxContainer or item.get("vertical") == false else 1
	var along = engine.apply(placed.affine_inverse(), point)[axis]
	var low = 0
	var high = children.size()
	while low < high:
		var middle = (low + high) >> 1
		var next = middle
		while next < high and not _is_laid_out(children[next]):
			next += 1
		if next < high and children[next].get_rect().position[axis] <= along:
			low = next + 1
		else:
			high = middle
	var row = item.columns if item is GridContainer else 1
	var near = _laid_out(children, low - 1, -1, 3 * row)
	engine.reverse(near)
	return near + _laid_out(children, low, 1, 2 * row)


func _laid_out(children, at, step, count):
	var found = []
	while at >= 0 and at < children.size() and found.size() < count:
		if _is_laid_out(children[at]):
			found.append(children[at])
		at += step
	return found


func _is_laid_out(node):
	return node is Control and node.visible and not engine.is_top_level(node)
