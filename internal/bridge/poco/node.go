package poco

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

// A node is what is used of one node of a dump.
type node struct {
	Name     string   `json:"name"`
	Payload  *payload `json:"payload"`
	Children []node   `json:"children"`
}

type payload struct {
	Type       string     `json:"type"`
	Text       label      `json:"text"`
	Visible    flag       `json:"visible"`
	Enabled    flag       `json:"enabled"`   // Cocos
	Clickable  flag       `json:"clickable"` // Unity
	Components components `json:"components"`
	Pos        [2]number  `json:"pos"`
	Size       [2]number  `json:"size"`
	Anchor     [2]number  `json:"anchorPoint"`
	Scale      [2]number  `json:"scale"`
}

// A flag counts only if it is plainly false.
type flag struct{ off bool }

func (f *flag) UnmarshalJSON(data []byte) error {
	f.off = string(data) == "false"
	return nil
}

// largest is beyond any place, size or scale, and keeps their products finite.
const largest = 1e6

// A number may be missing, null or "NaN".
type number struct {
	value float64
	known bool
}

func (n *number) UnmarshalJSON(data []byte) error {
	value, err := strconv.ParseFloat(string(data), 64)
	*n = number{value, err == nil && math.Abs(value) < largest}
	return nil
}

func (n number) or(otherwise float64) float64 {
	if n.known {
		return n.value
	}
	return otherwise
}

// A label is a string or, where a script has set one, a number.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(l))
	}
	if _, err := strconv.ParseFloat(string(data), 64); err == nil {
		*l = label(data)
	}
	return nil
}

// components is what matters in the list of a Unity object's components.
type components struct{ ui, button, mask bool }

func (c *components) UnmarshalJSON(data []byte) error {
	has := func(name string) bool { return bytes.Contains(data, []byte(name)) }
	*c = components{ui: has(`"RectTransform"`), button: has(`"Button"`), mask: has(`"Mask"`) || has(`"RectMask2D"`)}
	return nil
}
