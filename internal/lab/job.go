package lab

// A Job is what a client tells workers to play. It is the JSON in [Order.Job].
type Job struct {
	Parcel      string            // the hash of the suite's parcel, in the Shared store
	Build       string            `json:",omitempty"` // the label of the build under test
	Cases, Tags []string          `json:",omitempty"`
	Values      map[string]string `json:",omitempty"` // from --set; never a secret
	Evidence    int64             `json:",omitempty"` // each lane's budget, in bytes
	NoRecovery  bool              `json:",omitempty"`
}
