# A trading post: a market of 1,860 wares, a ship to send out, and settings.
extends Control

const WARES = 1860
const GOODS = ["Rope", "Tar", "Salt", "Silk", "Tea", "Iron"]
const GERMAN = {"Market": "Markt", "Harbour": "Hafen", "Settings": "Einstellungen", "Close": "Schließen"}

var gold = 100
var cargo = []
var screens = {}


func _ready():
	var german = Translation.new()
	german.locale = "de"
	for word in GERMAN:
		german.add_message(word, GERMAN[word])
	TranslationServer.add_translation(german)
	TranslationServer.set_locale("en")

	build_market(screen("Market"))
	build_harbour(screen("Harbour"))
	build_settings(screen("Settings"))
	build_hud()
	build_pause()
	show_purse()
	enter("Harbour")


func add(parent, node, called, rect = Rect2(), text = ""):
	node.name = called
	if text != "":
		node.text = text
	if node is Control:
		node.rect_position = rect.position
		node.rect_size = rect.size
	parent.add_child(node)
	return node


func button(parent, called, rect, method, arguments = [], text = ""):
	var made = add(parent, Button.new(), called, rect, text if text != "" else called)
	made.connect("pressed", self, method, arguments)
	return made


func screen(called):
	screens[called] = add(self, Control.new(), called, Rect2(110, 60, 680, 430))
	screens[called].hide()
	return screens[called]


func build_hud():
	var hud = add(self, CanvasLayer.new(), "Hud")
	var tabs = add(hud, Control.new(), "Tabs", Rect2(110, 10, 680, 40))
	var x = 0
	for called in screens:
		button(tabs, called, Rect2(x, 0, 120, 40), "enter", [called])
		x += 125
	button(tabs, "Pause", Rect2(x, 0, 80, 40), "pause", [true])
	add(hud, Label.new(), "Gold", Rect2(590, 22, 90, 20))
	add(hud, Label.new(), "Cargo", Rect2(690, 22, 90, 20))

	# Nothing in the game ever shows this.
	var left = add(hud, Panel.new(), "LeftHud", Rect2(5, 60, 100, 430))
	button(left, "Map", Rect2(5, 5, 90, 40), "enter", ["Map"])
	left.hide()


func build_market(market):
	var shelf = add(market, ScrollContainer.new(), "Shelf", Rect2(10, 10, 660, 360))
	var wares = add(shelf, VBoxContainer.new(), "Wares")
	for i in range(1, WARES + 1):
		var ware = "%s %d" % [GOODS[(i - 1) % GOODS.size()], i]
		var row = add(wares, Control.new(), "Ware%d" % i)
		row.rect_min_size = Vector2(630, 36)
		row.mouse_filter = MOUSE_FILTER_PASS
		row.visible = i <= 20
		add(row, Label.new(), "Title", Rect2(10, 10, 200, 20), ware)
		add(row, Label.new(), "Price", Rect2(300, 10, 100, 20), "%d gold" % (10 * i))
		button(row, "Buy", Rect2(520, 0, 100, 36), "buy", [ware, 10 * i])
	add(market, LineEdit.new(), "Search", Rect2(10, 385, 300, 32)).connect("text_entered", self, "search")
	button(market, "Sell", Rect2(550, 385, 120, 32), "sell", [], "Sell all")


func build_harbour(harbour):
	add(harbour, Label.new(), "Greeting", Rect2(20, 20, 400, 20), "Welcome, stranger")
	add(harbour, LineEdit.new(), "Captain", Rect2(20, 50, 300, 32)).connect("text_entered", self, "sign_in")
	button(harbour, "Wages", Rect2(20, 110, 160, 40), "collect_wages", [], "Collect wages")
	button(harbour, "Scuttle", Rect2(20, 170, 160, 40), "ask", [], "Dump the cargo")
	var confirm = add(self, PopupPanel.new(), "Confirm")
	var choices = add(confirm, HBoxContainer.new(), "Choices")
	for choice in ["Yes", "No"]:
		button(choices, choice, Rect2(), "answer", [choice == "Yes"]).size_flags_horizontal = SIZE_EXPAND_FILL


func build_settings(settings):
	add(settings, CheckBox.new(), "Music", Rect2(20, 20, 160, 40), "Music").connect("toggled", self, "set_music")
	button(settings, "Deutsch", Rect2(20, 80, 160, 40), "speak", ["de"])
	button(settings, "English", Rect2(200, 80, 160, 40), "speak", ["en"])


func build_pause():
	var layer = add(self, CanvasLayer.new(), "Overlay")
	layer.layer = 2
	var veil = add(layer, Control.new(), "Paused", Rect2(0, 0, 800, 500))
	veil.pause_mode = PAUSE_MODE_PROCESS
	add(veil, Panel.new(), "Card", Rect2(300, 200, 200, 100))
	button(veil, "Resume", Rect2(320, 220, 160, 60), "pause", [false])
	veil.hide()


func enter(called):
	for other in screens:
		screens[other].visible = other == called
	print("entered ", called)


func show_purse():
	$Hud/Gold.text = "Gold: %d" % gold
	$Hud/Cargo.text = "Cargo: %d" % cargo.size()
	$Market/Sell.disabled = cargo.empty()


func buy(ware, price):
	if price > gold:
		print("cannot afford ", ware)
		return
	gold -= price
	cargo.append(price)
	show_purse()
	print("bought ", ware)


func sell():
	for price in cargo:
		gold += price / 2
	print("sold %d wares" % cargo.size())
	cargo.clear()
	show_purse()


func search(words):
	var found = 0
	for row in $Market/Shelf/Wares.get_children():
		var matches = row.get_node("Title").text.findn(words) >= 0
		found += int(matches)
		row.visible = matches and found <= 20
	$Market/Shelf.scroll_vertical = 0
	$Market/Search.clear()
	print("found %d wares" % found)


func sign_in(captain):
	$Harbour/Greeting.text = "Welcome, " + captain
	print("signed in")


func collect_wages():
	gold += 50
	$Harbour/Wages.disabled = true
	show_purse()
	print("wages paid")


func ask():
	$Confirm.popup_centered(Vector2(260, 70))
	print("entered Confirm")


func answer(yes):
	$Confirm.hide()
	if yes:
		cargo.clear()
		show_purse()
	print("cargo dumped" if yes else "cargo kept")


func set_music(on):
	print("music ", "on" if on else "off")


func speak(locale):
	TranslationServer.set_locale(locale)
	print("language ", locale)


func pause(on):
	get_tree().paused = on
	$Overlay/Paused.visible = on
	print("paused" if on else "resumed")
