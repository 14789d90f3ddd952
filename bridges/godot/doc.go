// Package godot holds the add-on for Godot, and the tests that try it in the real engine.
package godot
