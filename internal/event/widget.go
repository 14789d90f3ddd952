package event

// A Sought is how the looks for one widget went.
type Sought struct {
	Path    string
	Looks   int
	Reached int    // the looks in which it was within reach
	Needed  bool   // a step could not go on without it
	Barrier string // what last kept it out of reach, such as "hidden by /Main/Hud"; empty if it never existed
}

// WidgetsSought adds a cycle's looks for widgets to the run's.
type WidgetsSought struct{ Widgets []Sought }

func (WidgetsSought) event() {}
