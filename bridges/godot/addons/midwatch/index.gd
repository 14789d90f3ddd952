# Knows the tree's nodes by name, and where the engine starts its search for the
# control under a press. The tree's signals keep it current.

var engine
var root
var by_name = {} # name: {node: true}
var names = {} # node: the name that it is filed under
var tops = {} # the controls that no other control leads to
var viewports = {}
var fresh = [] # added since the last frame


func _init(an_engine, tree):
	engine = an_engine
	root = tree.root
	for node in below(root, []):
		_added(node)
	engine.listen(tree, "node_added", self, "_added")
	engine.listen(tree, "node_removed", self, "_removed")
	engine.listen(tree, "node_renamed", self, "_renamed")


# Looks at new nodes, now that their _ready has had its say.
func settle():
	for node in fresh:
		if is_instance_valid(node) and node is CanvasItem and node.is_inside_tree():
			note_top(node)
	fresh.clear()


# Files the item if it is a top, and tells whether that is news.
func note_top(item):
	if tops.has(item):
		return false
	if not engine.is_top_level(item):
		if not (item is Control):
			return false
		var above = item.get_parent()
		while above is CanvasItem:
			if above is Control or engine.is_top_level(above):
				return false
			above = above.get_parent()
	tops[item] = true
	return true


# Returns the controls that a path names, in the tree's order. It starts from
# the path's rarest name, so Slot7/Label does not look at every Label.
func named(path):
	var rooted = path.begins_with("/")
	var steps = path.trim_prefix("/").split("/")
	var rarest = -1
	for i in range(steps.size()):
		if steps[i] == "*":
			continue
		if not by_name.has(steps[i]):
			return []
		if rarest < 0 or by_name[steps[i]].size() <= by_name[steps[rarest]].size():
			rarest = i
	var nodes = []
	if rarest < 0:
		nodes = [root] if rooted else [root] + below(root, [])
	else:
		for node in by_name[steps[rarest]]:
			if _leads_to(node, steps, rarest, rooted):
				nodes.append(node)
	for i in range(rarest + 1, steps.size()):
		nodes = _children_named(nodes, steps[i])
	var placed = {}
	for node in nodes:
		if node is Control:
			placed[order(node)] = node
	var places = placed.keys()
	places.sort()
	var found = []
	for place in places:
		found.append(placed[place])
	return found


# Returns a string that sorts as the node does in the tree.
func order(node):
	var key = ""
	while node != root:
		key = "%07d" % engine.rank(node) + key
		node = node.get_parent()
	return key


# Returns all descendants, in the tree's order.
func below(node, found):
	for child in engine.children(node):
		found.append(child)
		below(child, found)
	return found


func _leads_to(node, steps, last, rooted):
	for i in range(last, -1, -1):
		if node == root or (steps[i] != "*" and steps[i] != str(node.name)):
			return false
		node = node.get_parent()
	return node == root or not rooted


func _children_named(parents, step):
	var found = []
	for parent in parents:
		if step == "*":
			found += engine.children(parent)
		elif parent.has_node(NodePath(step)):
			found.append(parent.get_node(NodePath(step)))
	return found


func _added(node):
	var called = str(node.name)
	if not by_name.has(called):
		by_name[called] = {}
	by_name[called][node] = true
	names[node] = called
	fresh.append(node)
	if node is Viewport:
		viewports[node] = true


func _removed(node):
	if not names.has(node):
		return
	var called = names[node]
	by_name[called].erase(node)
	if by_name[called].size() == 0:
		by_name.erase(called)
	names.erase(node)
	tops.erase(node)
	viewports.erase(node)


func _renamed(node):
	if names.has(node):
		_removed(node)
		_added(node)
