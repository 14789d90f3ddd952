package gamelog

// A Format is an engine's way of logging. The zero value is plain.
type Format string

// Formats returns every format, the default first.
func Formats() []Format { return []Format{"plain", "unity", "unreal", "godot", "cocos", "love"} }

// Unbuffer is a sentence that says how to make the engine write each line at once.
func (f Format) Unbuffer() string { return "Have the game flush its log after each line." }
