# The game's half of the midwatch bridge. Add this script as an autoload.
#
# All scripts but godot3.gd and godot4.gd are valid in both GDScripts.
extends Node

const PROTOCOL = 1
const PORT_ARGUMENT = "--midwatch-bridge="
const FRAMES_KEPT = 36000
const FIRST_FRAME = 3 # by which the first scene has been laid out and drawn

var engine
var link
var index
var widgets
var controls

var frame = 0
var frame_began = 0
var frame_us = []
var owed = null # the reply to an input that the game has yet to see
var stepped = false # whether physics has run since that input


func _ready():
	var folder = OS.get_environment("MIDWATCH_BRIDGE")
	var port = _port()
	if folder == "" and port == 0:
		set_process(false)
		set_physics_process(false)
		return
	engine = _part("godot%d" % Engine.get_version_info().major).new()
	engine.run_while_paused(self)
	set("process_priority", -1000000) # so that every script sees an input as just pressed
	link = _part("port").new(engine, port) if port != 0 else _part("folder").new(engine, folder)
	index = _part("index").new(engine, get_tree())
	widgets = _part("widgets").new(engine, index, _part("cover").new(engine, index))
	controls = _part("controls").new(engine)


func _physics_process(_delta):
	stepped = true


func _process(_delta):
	_count_frame()
	index.settle()
	if frame < FIRST_FRAME:
		return
	if owed != null:
		if not stepped:
			return
		_send(owed)
		owed = null
	var text = link.take()
	if text == "":
		return
	var request = engine.decode(text)
	if typeof(request) != TYPE_DICTIONARY or not request.has("id"):
		return
	var reply = _answer(request)
	reply["id"] = request["id"]
	if request.get("op") == "input" and not reply.has("error"):
		owed = reply
		stepped = false
	else:
		_send(reply)


func _answer(request):
	var op = str(request.get("op"))
	match op:
		"hello":
			return {"protocol": PROTOCOL}
		"ping":
			return {}
		"frames":
			var reply = {"frame_us": frame_us}
			frame_us = []
			return reply
		"capture":
			return link.keep_picture(engine.picture(get_tree().root))
		"input":
			return controls.give(request.get("events", []))
		"widgets":
			return widgets.named(request.get("paths", []))
		"tree":
			return widgets.every()
	return {"error": "unknown op " + op}


func _send(reply):
	reply["frame"] = frame
	link.send(str(reply["id"]), engine.encode(reply))


func _count_frame():
	var now = engine.microseconds()
	if frame > 0:
		if frame_us.size() >= FRAMES_KEPT:
			frame_us.pop_front()
		frame_us.append(now - frame_began)
	frame_began = now
	frame += 1


func _port():
	for getter in ["get_cmdline_args", "get_cmdline_user_args"]:
		if OS.has_method(getter):
			for argument in OS.call(getter):
				if argument.begins_with(PORT_ARGUMENT):
					return int(argument.trim_prefix(PORT_ARGUMENT))
	return 0


# Loading late keeps an idle bridge from costing anything, and each engine from
# parsing the other's script.
func _part(part):
	return load("%s/%s.gd" % [get_script().resource_path.get_base_dir(), part])
