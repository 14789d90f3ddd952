package event

// Calibration is the mode of a pass on a build that is known to be good.
const Calibration Mode = "calibration"

// A Trust says how far calibration vouches for a suite.
type Trust string

// The degrees of trust.
const (
	Uncalibrated Trust = "uncalibrated" // no pass was made on the platform
	Unconverged  Trust = "unconverged"
	Converged    Trust = "converged"
	ChangedSince Trust = "changed" // it converged, and was edited afterwards
	Unreadable   Trust = "unreadable"
)

// A Standing is what a suite's ledger said of it when a run began.
type Standing struct {
	State   Trust    `json:"state"`
	Run     string   `json:"run"`     // the pass with which it last converged, if any
	Changed []string `json:"changed"` // the cases that are new or changed since then
	Outside []string `json:"outside"` // the cases that that pass did not count
	Detail  string   `json:"detail"`  // why the ledger could not be read
}
