package suite

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"midwatch/internal/bridge/poco"
	"midwatch/internal/gamelog"
)

// A Companion is a bridge beside a device, which captures and gives the input.
type Companion struct {
	Port int  // on the device's loopback; zero for the folder protocol
	Poco bool // the port is the Poco SDK's
}

// Locates reports whether the platform has a bridge to ask for widgets.
func (p Platform) Locates() bool { return p.Bridge != nil || p.Companion != nil }

// LogOn returns the rules for the log of the named platform, or of the first for "".
func (s *Suite) LogOn(platform string) gamelog.Rules {
	rules := s.Log
	if p, err := s.Platform(platform); err == nil && p.Companion != nil && p.Companion.Poco {
		rules.Ignore = slices.Concat(rules.Ignore, poco.OwnLines())
	}
	return rules
}

// bridge reads a bridge that is a device by itself.
func (l *loader) bridge(n *node) *Program {
	p := &Program{}
	if port := cmp.Or(n.get("port"), n.get("poco")); port != nil {
		l.fail(port.Position, "a bridge on a port only finds widgets: it gives no picture and no input", "Add `desktop` or `android` beside `bridge`.")
	} else if n.kind == scalarNode && !n.null {
		l.fail(n.Position, "this bridge has no game to run", "Write `bridge: {command: [./game]}`, or add `desktop` beside it.")
	} else {
		l.fields(n, "bridge", l.programFields(p)...)
	}
	return p
}

// companion reads a bridge beside a desktop or a phone.
func (l *loader) companion(n *node, phone bool) *Companion {
	c := &Companion{}
	port, sdk := n.get("port"), n.get("poco")
	switch command := n.get("command"); {
	case command != nil:
		l.fail(command.Position, "the platform has two ways to start the game", "Beside `desktop` or `android`, write `bridge: true` or `bridge: {port: N}`. Or keep the bridge alone.")
		return c
	case port != nil && sdk != nil:
		l.fail(sdk.Position, `bridge has both "port" and "poco"`, "Keep one of them.")
	case n.kind == scalarNode && !n.null:
		if !l.boolean(n) {
			return nil
		}
	default:
		c.Poco = sdk != nil
		l.fields(n, "bridge", field{"port", optional, into(&c.Port, l.port)}, field{"poco", optional, into(&c.Port, l.port)})
	}
	if phone && port == nil && sdk == nil {
		l.fail(n.Position, "a phone shares no folder with midwatch, so its bridge needs a port", "Write `bridge: {port: N}`, or `bridge: {poco: N}` for the Poco SDK.")
	}
	return c
}

func (l *loader) port(n *node) int {
	text := l.filled(n)
	port, err := strconv.Atoi(text)
	if text != "" && (err != nil || port < 1 || port > math.MaxUint16) {
		l.mismatch(n, "a port from 1 to 65535", "Write the number that the game listens on, such as 5001.")
	}
	return port
}
