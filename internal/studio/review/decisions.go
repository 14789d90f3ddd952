package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

// decisionsFile is in the run's folder, and goes when the run is pruned.
const decisionsFile = "review.json"

// A Decision is what a person made of an item. It is empty until then.
type Decision string

// The decisions.
const (
	Accepted  Decision = "accepted"
	Rejected  Decision = "rejected"
	Recropped Decision = "re-cropped"
)

func recall(dir string) (map[string]Decision, error) {
	var kept map[string]Decision
	file, err := os.OpenInRoot(dir, decisionsFile)
	if err == nil {
		defer file.Close()
		err = json.NewDecoder(file).Decode(&kept)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be read (%w); delete it to review the run afresh", filepath.Join(dir, decisionsFile), err)
	}
	decisions := map[string]Decision{}
	maps.Copy(decisions, kept)
	return decisions, nil
}

func (n *Night) decide(key string, d Decision) error {
	n.decisions[key] = d
	text, _ := json.MarshalIndent(n.decisions, "", "  ") // strings always encode
	root, err := os.OpenRoot(n.dir)
	if err == nil {
		defer root.Close()
		if err = root.WriteFile(decisionsFile+".part", text, 0o666); err == nil {
			err = root.Rename(decisionsFile+".part", decisionsFile)
		}
	}
	if err != nil {
		return fmt.Errorf("it is %s, but that cannot be remembered: %w", d, err)
	}
	return nil
}
