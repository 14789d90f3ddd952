# Widgets in each situation that a bridge could get wrong, on a canvas of 400x250.
# A button prints its name when it fires, and each click ends in "clicked".
# F1 to F3 change the scene.
extends Control


# As the last node, it hears of a click before anything can consume it.
class Watcher extends Node:
	func _input(event):
		if event is InputEventMouseButton and not event.pressed:
			call_deferred("clicked")

	func clicked():
		print("clicked")


func add(parent, node, called, x = 0, y = 0, width = 40, height = 24):
	node.name = called
	parent.add_child(node)
	if node is Control:
		node.rect_position = Vector2(x, y)
		node.rect_size = Vector2(width, height)
	if node is Button:
		node.connect("pressed", self, "fired", [node])
	return node


func button(parent, called, x = 0, y = 0):
	return add(parent, Button.new(), called, x, y)


func fired(node):
	print("fired ", node.name)


func _ready():
	Engine.target_fps = 60
	pause_mode = PAUSE_MODE_PROCESS
	var world = add(self, Control.new(), "World", 0, 0, 400, 250)
	world.pause_mode = PAUSE_MODE_STOP
	button(self, "Corner", 355, 220)
	placement(world)
	hiding(world)
	covering(world)
	lists(world)
	texts(world)
	button(add(self, PopupPanel.new(), "Dialog"), "InDialog")
	add_child(Watcher.new())
	var bridge = $"/root/Midwatch"
	print("bridge running: ", bridge.is_processing() or bridge.link != null)


func placement(world):
	button(world, "Plain", 5, 5)
	var layer = add(world, CanvasLayer.new(), "Layer")
	layer.offset = Vector2(50, 5)
	layer.scale = Vector2(0.5, 0.5)
	button(layer, "Layered", 10, 10)
	var turned = button(world, "Turned", 120, 0)
	turned.rect_rotation = 60
	turned.rect_scale = Vector2(0.7, 0.7)
	button(world, "Outside", 900, 5)
	button(world, "Edge", 385, 5)
	var frame = add(world, ViewportContainer.new(), "Frame", 150, 0, 120, 60)
	frame.stretch = true
	frame.stretch_shrink = 2
	var inner = add(frame, Viewport.new(), "Inner")
	inner.size = Vector2(60, 30)
	button(inner, "Nested", 15, 3)
	add(world, Button.new(), "OverFrame", 235, 5, 20, 20)
	button(inner, "NestedOutside", 70, 3)
	button(add(world, Viewport.new(), "Texture"), "OnTexture")


func hiding(world):
	var faded = add(world, Control.new(), "Faded", 5, 40)
	faded.modulate.a = 0
	button(faded, "InFaded")
	var sprite = add(world, Node2D.new(), "Sprite")
	sprite.hide()
	var also = add(sprite, Control.new(), "Also")
	also.hide()
	button(also, "InSprite", 5, 5)
	button(add(sprite, CanvasLayer.new(), "Free"), "Escaped", 50, 40)
	button(world, "Off", 95, 40).disabled = true


func covering(world):
	var x = 5
	for filter in ["Stop", "Pass", "Ignore"]:
		button(world, "Under" + filter, x, 75)
		add(world, ColorRect.new(), filter, x, 75).mouse_filter = ["Stop", "Pass", "Ignore"].find(filter)
		x += 45
	var labelled = button(world, "Labelled", 140, 75)
	add(labelled, Label.new(), "Caption").text = "Go"
	add(labelled, Control.new(), "Icon").mouse_filter = MOUSE_FILTER_PASS
	add(button(world, "Blocked", 185, 75), Control.new(), "Blocker")
	add($World/Layer, Control.new(), "Lid", 360, 140, 80, 48)
	button(world, "UnderLayer", 230, 75)
	add(add(world, Control.new(), "Early", 0, 0, 1, 1), Control.new(), "Floater", 275, 75).set_as_toplevel(true)
	button(world, "UnderFloater", 275, 75)
	button(world, "UnderOverflow", 320, 75)
	add(add(world, Control.new(), "Tiny", 0, 0, 1, 1), Control.new(), "Overflow", 320, 75)


func lists(world):
	button(world, "BelowList", 5, 190)
	var scroll = add(world, ScrollContainer.new(), "Scroll", 5, 110, 150, 70)
	var grid = add(scroll, GridContainer.new(), "Grid")
	grid.columns = 3
	for i in range(300):
		var cell = button(grid, "Cell%d" % i)
		cell.rect_min_size = Vector2(40, 24)
		cell.visible = i != 1


func texts(world):
	var german = Translation.new()
	german.locale = "de"
	german.add_message("CLOSE", "Schließen")
	TranslationServer.add_translation(german)
	TranslationServer.set_locale("de")
	button(world, "Tür勇者", 170, 110).text = "CLOSE"
	add(world, Label.new(), "Odd", 170, 140).text = "a\"\\v" + char(11) + char(27) + "\n勇"
	var password = add(world, LineEdit.new(), "Password", 270, 110)
	password.secret = true
	password.text = "abc"


func _input(event):
	if not (event is InputEventKey and event.pressed):
		return
	match event.scancode:
		KEY_F1:
			$World/Plain.name = "Renamed"
			$World/Stop.free()
			button($World, "Added", 270, 150)
		KEY_F2:
			get_tree().paused = true
		KEY_F3:
			$Dialog.popup_exclusive = true
			$Dialog.popup(Rect2(170, 190, 80, 40))
