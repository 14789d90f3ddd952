# Turns the protocol's events into the engine's. They pass through Input, so a
# game that polls sees them too.

const LEFT = 1
const WHEEL_UP = 4
const WHEEL_DOWN = 5
const WHEEL_LEFT = 6
const WHEEL_RIGHT = 7
const MODIFIERS = ["shift", "ctrl", "alt"]

var engine
var pointer = Vector2()
var buttons = 0
var held = {}
var codes = {
	"back": KEY_ESCAPE, "escape": KEY_ESCAPE, "enter": KEY_ENTER, "tab": KEY_TAB, "space": KEY_SPACE,
	"backspace": KEY_BACKSPACE, "delete": KEY_DELETE, "insert": KEY_INSERT,
	"up": KEY_UP, "down": KEY_DOWN, "left": KEY_LEFT, "right": KEY_RIGHT,
	"home": KEY_HOME, "end": KEY_END, "pageup": KEY_PAGEUP, "pagedown": KEY_PAGEDOWN,
	"shift": KEY_SHIFT, "alt": KEY_ALT, "grave": KEY_QUOTELEFT, "minus": KEY_MINUS, "equal": KEY_EQUAL,
	"comma": KEY_COMMA, "period": KEY_PERIOD, "slash": KEY_SLASH, "backslash": KEY_BACKSLASH,
	"semicolon": KEY_SEMICOLON, "apostrophe": KEY_APOSTROPHE,
	"leftbracket": KEY_BRACKETLEFT, "rightbracket": KEY_BRACKETRIGHT,
}


func _init(an_engine):
	engine = an_engine
	codes["ctrl"] = engine.CTRL
	for i in range(26):
		codes[char(KEY_A + i).to_lower()] = KEY_A + i
	for i in range(10):
		codes[str(i)] = KEY_0 + i
	for i in range(12):
		codes["f%d" % (i + 1)] = KEY_F1 + i


# Gives all the events or none, and returns the reply.
func give(events):
	for event in events:
		var fault = _fault(event)
		if fault != "":
			return {"error": fault}
	for event in events:
		_give(event)
	return {}


func _fault(event):
	match event.get("type"):
		"move", "press", "wheel":
			var size = engine.window_size()
			if not Rect2(Vector2(), size).has_point(_at(event)):
				return "the point %s is outside the window of %dx%d" % [_at(event), size.x, size.y]
		"keydown", "keyup":
			if not codes.has(event.get("key")):
				return "unknown key %s" % event.get("key")
		"release", "text", "blur", "focus":
			pass
		_:
			return "unknown event type %s" % event.get("type")
	return ""


func _give(event):
	var type = event["type"]
	match type:
		"move":
			var motion = InputEventMouseMotion.new()
			motion.relative = _at(event) - pointer
			_point(motion, _at(event))
		"press", "release":
			buttons = LEFT if type == "press" else 0
			_button(LEFT, type == "press", _at(event))
		"wheel":
			_turn(int(event.get("dy", 0)), WHEEL_UP, WHEEL_DOWN, _at(event))
			_turn(int(event.get("dx", 0)), WHEEL_LEFT, WHEEL_RIGHT, _at(event))
		"keydown", "keyup":
			held[event["key"]] = type == "keydown"
			_key(codes[event["key"]], 0, type == "keydown")
		"blur", "focus":
			for what in engine.FOCUS_NOTIFICATIONS[type]:
				Engine.get_main_loop().root.propagate_notification(what)
		"text":
			for code in engine.code_points(event.get("text", "")):
				_key(0, code, true)
				_key(0, code, false)


func _at(event):
	return Vector2(event.get("x", 0), event.get("y", 0))


func _turn(notches, back, forth, at):
	for _notch in range(abs(notches)):
		_button(forth if notches > 0 else back, true, at)
		_button(forth if notches > 0 else back, false, at)


func _button(button, pressed, at):
	var event = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = pressed
	_point(event, at)


func _point(event, at):
	pointer = at
	event.position = at
	event.global_position = at
	event.button_mask = buttons
	_raise(event)


func _key(code, unicode, pressed):
	var event = engine.key_event(code)
	event.unicode = unicode
	event.pressed = pressed
	_raise(event)


func _raise(event):
	for modifier in MODIFIERS:
		event.set(engine.MODIFIER_PROPERTIES[modifier], held.get(modifier, false))
	engine.raise_event(event)
