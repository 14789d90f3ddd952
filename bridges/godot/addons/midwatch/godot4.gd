# All that the bridge needs and that Godot 4 spells in its own way.
# godot3.gd has the same functions.

const CTRL = KEY_CTRL
const FOCUS_NOTIFICATIONS = {
	"blur": [Node.NOTIFICATION_WM_WINDOW_FOCUS_OUT, Node.NOTIFICATION_APPLICATION_FOCUS_OUT],
	"focus": [Node.NOTIFICATION_APPLICATION_FOCUS_IN, Node.NOTIFICATION_WM_WINDOW_FOCUS_IN],
}
const VIEWPORTS_GO_FIRST = false
const MODIFIER_PROPERTIES = {"shift": "shift_pressed", "ctrl": "ctrl_pressed", "alt": "alt_pressed"}


func run_while_paused(node):
	node.process_mode = Node.PROCESS_MODE_ALWAYS

func listen(source, signal_name, listener, method):
	source.connect(signal_name, Callable(listener, method))

func microseconds():
	return Time.get_ticks_usec()

func reverse(list):
	list.reverse()


# Messages

func decode(text):
	return JSON.parse_string(text)

func encode(message):
	return utf8(JSON.stringify(message))

func utf8(text):
	return text.to_utf8_buffer()

func after(bytes, count):
	return bytes.slice(count)

func rename(from, to):
	return FileAccess.file_exists(from) and DirAccess.rename_absolute(from, to) == OK

func remove(path):
	DirAccess.remove_absolute(path)

func read(path):
	return FileAccess.get_file_as_string(path)

func write(path, bytes):
	var file = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return false
	file.store_buffer(bytes)
	file.close()
	return true

func server():
	return TCPServer.new()

func is_open(peer):
	peer.poll()
	return peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


# The window

func window_size():
	return Vector2(DisplayServer.window_get_size())

func root_transform(root):
	return root.get_final_transform()

# Godot 3 has no windows but the root, and so lacks this one.
func window_transform(window):
	var root = window.get_tree().root
	if window.is_embedded():
		return root.get_final_transform() * Transform2D(0.0, Vector2(window.position)) * window.get_final_transform()
	return Transform2D(0.0, Vector2(window.position - root.position)) * window.get_final_transform()

func canvas_rect(viewport):
	return viewport.global_canvas_transform.affine_inverse() * viewport.get_visible_rect()

# Returns the window as the player sees it, with its black bars.
func picture(root):
	RenderingServer.force_draw(false)
	var area = root.get_final_transform() * canvas_rect(root)
	var shown = Rect2i(Vector2i(area.position.round()), Vector2i(area.size.round()))
	var drawn = root.get_texture().get_image()
	drawn.convert(Image.FORMAT_RGBA8)
	if drawn.get_size() != shown.size:
		drawn.resize(shown.size.x, shown.size.y, Image.INTERPOLATE_NEAREST)
	var whole = Image.create(root.size.x, root.size.y, false, Image.FORMAT_RGBA8)
	whole.blit_rect(drawn, Rect2i(Vector2i(), shown.size), shown.position)
	return whole


# Input

func key_event(code):
	var event = InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	return event

func raise_event(event):
	Input.parse_input_event(event)
	Input.flush_buffered_events()

func code_points(text):
	return text.to_utf32_buffer().to_int32_array()


# Nodes

func children(node):
	return node.get_children(true)

func rank(node):
	return node.get_index(true)

func is_above(ancestor, node):
	return ancestor.is_ancestor_of(node)

func is_top_level(item):
	return item.top_level

# Tells whether a top is offered a press before every canvas layer.
func goes_first(_top):
	return false

func shows(host, viewport):
	return host is SubViewportContainer and viewport is SubViewport

func size(control):
	return control.size

func apply(transform, shape):
	return transform * shape

func overlap(a, b):
	return a.intersection(b)

func clips_drawing(control):
	return control.clip_contents

func clips_input(control):
	return control.clip_contents

func has_point(control, point):
	if control.has_method("_has_point"):
		return control._has_point(point)
	return Rect2(Vector2(), control.size).has_point(point)

# Returns the window in front of the control's own that would take the press.
func modal_over(control, point):
	var own = control.get_viewport()
	var root = control.get_tree().root
	if not (own is Window):
		return null # its container is asked next
	var at = point if own == root else own.get_final_transform() * point + Vector2(own.position)
	var windows = root.get_embedded_subwindows() # from back to front
	for i in range(windows.size() - 1, windows.find(own), -1):
		var window = windows[i]
		if not window.visible or window.mouse_passthrough:
			continue
		var title = 0 if window.borderless else window.get_theme_constant("title_height")
		var frame = Rect2(Vector2(window.position), Vector2(window.size)).grow_side(SIDE_TOP, title)
		if window.exclusive or window.popup_window or frame.has_point(at):
			return window
	return null

func translated(control, text):
	return control.call("atr" if control.has_method("atr") else "tr", text)

func plain_text(rich):
	return rich.get_parsed_text()
