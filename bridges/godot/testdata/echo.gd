# The echo game of package devicetest, in Godot.
extends Control

const NAMES = {KEY_ESCAPE: "back", KEY_CONTROL: "ctrl", KEY_QUOTELEFT: "grave",
	KEY_BRACKETLEFT: "leftbracket", KEY_BRACKETRIGHT: "rightbracket"}
const WHEEL = {BUTTON_WHEEL_UP: "0,-1", BUTTON_WHEEL_DOWN: "0,1", BUTTON_WHEEL_LEFT: "-1,0", BUTTON_WHEEL_RIGHT: "1,0"}

var presses = 0
var keys = {}
var held = false
var texture = ImageTexture.new()


func _ready():
	Engine.target_fps = int(OS.get_environment("ECHO_FPS")) if OS.has_environment("ECHO_FPS") else 60
	print("start ", OS.get_environment("ECHO_NOTE"))
	trick(OS.get_environment("ECHO_ON_START"))
	paint()


func _process(_delta):
	var down = Input.is_mouse_button_pressed(BUTTON_LEFT)
	for code in keys:
		down = down or Input.is_key_pressed(code)
	if down != held:
		held = down
		print("held" if held else "free")


func _input(event):
	if event is InputEventKey:
		key(event)
		return
	var at = "%d,%d" % [event.position.x, event.position.y]
	if event is InputEventMouseMotion:
		var polled = get_viewport().get_mouse_position()
		print("move %d,%d" % [polled.x, polled.y])
	elif event.button_index != BUTTON_LEFT:
		if event.pressed:
			print("wheel ", at, " ", WHEEL[event.button_index])
	elif event.pressed:
		print("press ", at)
		presses += 1
		paint()
		trick(OS.get_environment("ECHO_ON_PRESS"))
	else:
		print("release ", at)


func key(event):
	if event.unicode == 0:
		keys[event.scancode] = true
		print("keydown " if event.pressed else "keyup ", NAMES.get(event.scancode, OS.get_scancode_string(event.scancode).to_lower()))
	elif event.pressed:
		print('typed "\\U%08x"' % event.unicode)


func trick(which):
	match which:
		"quit":
			print("bye")
			get_tree().quit(7)
		"die":
			OS.kill(OS.get_process_id())
		"freeze":
			print("frozen")
			while not File.new().file_exists(OS.get_environment("ECHO_FILE")):
				OS.delay_msec(5)


func paint():
	var image = Image.new()
	image.create(331, 203, false, Image.FORMAT_RGB8)
	image.lock()
	for y in range(203):
		for x in range(331):
			image.set_pixel(x, y, Color((x % 256 + 0.25) / 255, (y + 0.25) / 255, ((40 * (presses + 1) + (x >> 8)) % 256 + 0.25) / 255))
	image.unlock()
	texture.create_from_image(image, 0)
	update()


func _draw():
	draw_texture(texture, Vector2())


func _notification(what):
	if what == MainLoop.NOTIFICATION_WM_FOCUS_OUT:
		print("blur")
	elif what == MainLoop.NOTIFICATION_WM_FOCUS_IN:
		print("focus")
