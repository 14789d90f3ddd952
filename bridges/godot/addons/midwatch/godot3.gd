# All that the bridge needs and that Godot 3 spells in its own way.
# godot4.gd has the same functions.

const CTRL = KEY_CONTROL
const FOCUS_NOTIFICATIONS = {"blur": [MainLoop.NOTIFICATION_WM_FOCUS_OUT], "focus": [MainLoop.NOTIFICATION_WM_FOCUS_IN]}
const VIEWPORTS_GO_FIRST = true # a ViewportContainer forwards a press before any control sees it
const MODIFIER_PROPERTIES = {"shift": "shift", "ctrl": "control", "alt": "alt"}

var directory = Directory.new()


func run_while_paused(node):
	node.pause_mode = Node.PAUSE_MODE_PROCESS

func listen(source, signal_name, listener, method):
	source.connect(signal_name, listener, method)

func microseconds():
	return OS.get_ticks_usec()

func reverse(list):
	list.invert()


# Messages

func decode(text):
	return JSON.parse(text).result

func encode(message):
	return utf8(JSON.print(message))

func utf8(text):
	return text.to_utf8()

func after(bytes, count):
	return bytes.subarray(count, -1) if count < bytes.size() else PoolByteArray()

func rename(from, to):
	return File.new().file_exists(from) and directory.rename(from, to) == OK

func remove(path):
	directory.remove(path)

func read(path):
	var file = File.new()
	return file.get_buffer(file.get_len()).get_string_from_utf8() if file.open(path, File.READ) == OK else ""

func write(path, bytes):
	var file = File.new()
	if file.open(path, File.WRITE) != OK:
		return false
	file.store_buffer(bytes)
	file.close()
	return true

func server():
	return TCP_Server.new()

func is_open(peer):
	return peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


# The window

func window_size():
	return OS.window_size

func root_transform(root):
	var shown = _shown(root)
	var scale = shown.size / root.size
	return Transform2D(Vector2(scale.x, 0), Vector2(0, scale.y), shown.position) * root.get_final_transform()

func canvas_rect(viewport):
	return viewport.get_final_transform().affine_inverse().xform(Rect2(Vector2(), viewport.size))

# Returns the window as the player sees it, with its black bars.
func picture(root):
	VisualServer.force_draw(false)
	var shown = _shown(root)
	var drawn = root.get_texture().get_data()
	drawn.convert(Image.FORMAT_RGBA8)
	drawn.flip_y()
	if drawn.get_size() == OS.window_size:
		return drawn
	if drawn.get_size() != shown.size:
		drawn.resize(shown.size.x, shown.size.y, Image.INTERPOLATE_NEAREST)
	var whole = Image.new()
	whole.create(OS.window_size.x, OS.window_size.y, false, Image.FORMAT_RGBA8)
	whole.blit_rect(drawn, Rect2(Vector2(), shown.size), shown.position)
	return whole

# Returns the part of the window inside the bars, which Godot 3 does not tell.
func _shown(root):
	var window = OS.window_size
	var stretch = "display/window/stretch/"
	if ProjectSettings.get(stretch + "mode") == "viewport" and ProjectSettings.get(stretch + "aspect") == "ignore":
		return Rect2(Vector2(), window)
	var size = (root.size * min(window.x / root.size.x, window.y / root.size.y)).round()
	return Rect2(((window - size) / 2).round(), size)


# Input

func key_event(code):
	var event = InputEventKey.new()
	event.scancode = code
	event.set("physical_scancode", code) # since 3.4
	return event

func raise_event(event):
	Input.parse_input_event(event)
	if Input.has_method("flush_buffered_events"): # since 3.4
		Input.call("flush_buffered_events")

func code_points(text):
	var codes = []
	for i in range(text.length()):
		codes.append(text.ord_at(i))
	return codes


# Nodes

func children(node):
	return node.get_children()

func rank(node):
	return node.get_index()

func is_above(ancestor, node):
	return ancestor.is_a_parent_of(node)

func is_top_level(item):
	return item.is_set_as_toplevel()

# Tells whether a top is offered a press before every canvas layer.
func goes_first(top):
	return top.is_set_as_toplevel()

func shows(host, _viewport):
	return host is ViewportContainer

func size(control):
	return control.rect_size

func apply(transform, shape):
	return transform.xform(shape)

func overlap(a, b):
	return a.clip(b)

func clips_drawing(control):
	return control.rect_clip_content

func clips_input(control):
	return control is ScrollContainer or control is GraphEdit or control.has_method("_clips_input") and control._clips_input()

func has_point(control, point):
	if control.has_method("has_point"):
		return control.has_point(point)
	var rect = Rect2(Vector2(), control.rect_size)
	if control is WindowDialog:
		rect = rect.grow_individual(0, control.get_constant("title_height", "WindowDialog"), 0, 0)
	return rect.has_point(point)

# Returns the open popup that a press outside it would close, or be lost to.
func modal_over(control, point):
	var modal = control.get_viewport().get_modal_stack_top()
	if modal == null or has_point(modal, modal.get_global_transform_with_canvas().affine_inverse().xform(point)):
		return null
	return modal

func translated(control, text):
	return control.tr(text)

func plain_text(rich):
	return rich.get_text()
