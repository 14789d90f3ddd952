package starter

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/suite"
)

func TestALibrarysWordsWithinTheGamesLineAreNoAnchor(t *testing.T) {
	launch := []event.Line{{Text: "Quest"}, {Text: "[Init] ALSA lib conf.c:855: no card"}}
	if pattern, _ := anchor(gamelog.Rules{}.Format, launch, launch); pattern != "^Quest$" {
		t.Errorf("got %q", pattern)
	}
}

func TestAnyWordsSurviveTheSuiteFile(t *testing.T) {
	dir := t.TempDir()
	word := rapid.StringOfN(rapid.RuneFrom([]rune(`a1 é$${}[]#:,'"\-*&~`)), 1, 8, -1)
	rapid.Check(t, func(t *rapid.T) {
		line := word.Draw(t, "line")
		g := Game{Name: "n" + word.Draw(t, "name"), Command: append([]string{"game"}, rapid.SliceOfN(word, 0, 3).Draw(t, "words")...), Tried: true, Anchor: "^x" + regexp.QuoteMeta(line)}
		if err := os.WriteFile(filepath.Join(dir, "suite.yaml"), []byte(g.Text()), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := suite.Load(dir, suite.Options{})
		if err != nil {
			t.Fatal(err, g.Text())
		}
		if !slices.Equal(s.Platforms[0].Desktop.Command, g.Command) || !s.Cases[0].Steps[0].Action.(suite.Expect).Anchor.Pattern.MatchString("x"+line) {
			t.Fatal(g.Text())
		}
	})
}

func TestEngineBesideTheProgram(t *testing.T) {
	for file, want := range map[string]gamelog.Format{
		"UnityPlayer.so": "unity", "Sky_Data/globalgamemanagers": "unity", "Manifest_NonUFSFiles_Linux.txt": "unreal",
		"Sky.pck": "godot", "libcocos2d.dll": "cocos", "love.dll": "love", "love": "", "Other.pck": "",
	} {
		dir := t.TempDir()
		_ = os.Mkdir(filepath.Join(dir, "Sky_Data"), 0o700)
		if err := os.WriteFile(filepath.Join(dir, file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := engineOfCommand([]string{"./Sky.x86_64"}, dir); got != want {
			t.Errorf("beside %s: got %q, want %q", file, got, want)
		}
	}
}
