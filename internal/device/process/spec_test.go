package process

import (
	"os"
	"slices"
	"testing"
)

func TestTheLabsTokenIsNotInherited(t *testing.T) {
	t.Setenv(LabToken, "secret")
	t.Setenv(LabToken+"S", "kept")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd, err := Spec{Command: []string{self}}.command()
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(cmd.Env, LabToken+"=secret") || !slices.Contains(cmd.Env, LabToken+"S=kept") {
		t.Error("the program must inherit all but the token")
	}
}
