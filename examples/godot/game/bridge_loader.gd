# Loads the add-on from this repository, which res:// cannot reach. Your own
# project has it in addons/midwatch, and needs no such script.
extends Node


func _ready():
	var repository = ProjectSettings.globalize_path("res://").trim_suffix("/").get_base_dir().get_base_dir()
	add_child(load(repository + "/bridges/godot/addons/midwatch/bridge.gd").new())
