package worker

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"midwatch/internal/fleet"
	"midwatch/internal/suite/edit"
)

// carryOwed keeps on the disk the clean-up actions that a lane owes, and hands it those that the
// station's last lane of this suite left. A network that a kill left off would fail sound cases.
func (w *worker) carryOwed(s *station, plan *fleet.Lane) {
	c := &plan.Config
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.device, c.Suite.Name, c.Platform))
	path := filepath.Join(w.Dir, owedDir, fmt.Sprintf("%x.json", key[:8]))
	var kept []string
	if data, err := os.ReadFile(path); err == nil {
		w.warn(json.Unmarshal(data, &kept))
	}
	// An action that the suite has lost since could never be made good.
	c.Owed = slices.DeleteFunc(slices.Clone(kept), func(name string) bool { return plan.Order.Platform.Actions[name] == nil })
	c.Owing = func(actions []string) {
		if slices.Equal(actions, kept) {
			return
		}
		kept = actions
		data, err := json.Marshal(actions)
		w.warn(errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o750), edit.Write(edit.Content{Path: path, Data: data})))
	}
}
