# Carries messages as lines over a port of the loopback. It never blocks the game.

const NEWLINE = 10
const LARGEST = 4 << 20

var engine
var server
var peer = null
var unread # bytes that do not yet end a line
var unsent
var lines = []


func _init(an_engine, port):
	engine = an_engine
	server = engine.server()
	if server.listen(port, "127.0.0.1") != OK:
		push_error("midwatch: cannot listen on port %d; choose another" % port)


# Returns the next request, or "".
func take():
	if server.is_connection_available():
		_use(server.take_connection())
	if peer == null or not engine.is_open(peer):
		return ""
	_flush()
	var waiting = peer.get_available_bytes()
	if waiting > 0:
		unread += peer.get_partial_data(waiting)[1]
		if unread.size() > LARGEST:
			_use(null)
		elif unread.size() > 0 and unread[unread.size() - 1] == NEWLINE:
			lines += Array(unread.get_string_from_utf8().split("\n", false))
			unread = engine.utf8("")
	return lines.pop_front() if lines.size() > 0 and unsent.size() == 0 else ""


func send(_id, bytes):
	unsent += bytes + engine.utf8("\n")
	_flush()


func keep_picture(_image):
	return {"error": "a port carries no pictures"}


func _use(connection):
	if peer != null:
		peer.disconnect_from_host()
	peer = connection
	if peer != null:
		peer.set_no_delay(true)
	unread = engine.utf8("")
	unsent = engine.utf8("")
	lines = []


func _flush():
	if unsent.size() > 0:
		unsent = engine.after(unsent, peer.put_partial_data(unsent)[1])
