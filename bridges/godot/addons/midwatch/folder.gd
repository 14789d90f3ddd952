# Carries messages as files in the folder that midwatch made.

var engine
var folder


func _init(an_engine, a_folder):
	engine = an_engine
	folder = a_folder + "/"


# Returns the waiting request, or "".
func take():
	var taken = folder + "taken.json"
	if not engine.rename(folder + "request.json", taken):
		return ""
	var text = engine.read(taken)
	engine.remove(taken)
	return text


func send(id, bytes):
	if engine.write(folder + "reply.tmp", bytes):
		engine.rename(folder + "reply.tmp", folder + "reply-" + id + ".json")


func keep_picture(image):
	if not engine.write(folder + "picture.rgba", image.get_data()):
		return {"error": "cannot write picture.rgba in " + folder}
	return {"width": image.get_width(), "height": image.get_height()}
