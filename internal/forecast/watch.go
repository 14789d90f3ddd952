package forecast

type Watch struct{}

func NewWatch(f Forecast, cycles int) *Watch               { return &Watch{} }
func (w *Watch) Done(t Timing)                             {}
func (w *Watch) EndCycle(seconds float64)                  {}
func (w *Watch) Remaining() float64                        { return 0 }
func (w *Watch) Abnormal() (why string, culprits []Timing) { return "", nil }
