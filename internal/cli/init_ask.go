package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"midwatch/internal/device/android"
	"midwatch/internal/fleet"
	"midwatch/internal/prose"
	"midwatch/internal/starter"
)

// chooseGame finds the game that no flag names. Unasked, it restarts only an app
// that is known for a game, or is on a phone that the user named.
func (f *initFlags) chooseGame(cmd *cobra.Command) error {
	ctx, cancel := context.WithTimeout(cmd.Context(), fleet.ErrandTime)
	defer cancel()
	if f.Device != "" {
		phone, err := android.Choose(ctx, f.Device)
		if err == nil {
			f.Package, err = android.Front(ctx, phone)
		}
		if err == nil && f.Package == "" {
			err = fmt.Errorf("no app is in front on phone %s: open the game, or name it with --package", f.Device)
		}
		return err
	}
	phones, err := android.Attachments(ctx)
	var found []string
	if err != nil {
		found = append(found, "No phone can be looked for: "+err.Error())
	} else if len(phones) == 0 {
		found = append(found, "No phone is attached.")
	}
	phones = slices.DeleteFunc(phones, func(p android.Attached) bool {
		if p.Unready != nil {
			found = append(found, p.Unready.Error())
		} else if p.Front == "" {
			found = append(found, fmt.Sprintf("Phone %s has no app in front: open the game on it first.", p.Serial))
		}
		return p.Front == ""
	})
	for i, p := range phones {
		found = append(found, fmt.Sprintf("%d) %s, in front on phone %s", i+1, p.Front, p.Serial))
	}
	tellPlainly(cmd.ErrOrStderr(), found)
	if term.IsTerminal(int(os.Stdin.Fd())) && !f.json {
		return f.ask(cmd.Context(), cmd.ErrOrStderr(), phones)
	}
	if len(phones) == 1 {
		if engine, _ := starter.EngineOnPhone(ctx, phones[0].Serial, phones[0].Front); engine != "" { // else flags are asked for
			f.Device, f.Package = phones[0].Serial, phones[0].Front
			return nil
		}
	}
	example := "NAME"
	if len(phones) > 0 {
		example = prose.ShellWord(phones[0].Front) + " --device " + prose.ShellWord(phones[0].Serial)
	}
	return fmt.Errorf("name the game: --command './game -windowed' for one on this host, or --package %s for one on a phone", example)
}

// ask asks on the terminal until it has a game.
func (f *initFlags) ask(ctx context.Context, w io.Writer, phones []android.Attached) error {
	question, usual := "Which command starts the game? ", ""
	if len(phones) > 0 {
		question, usual = "Which game? It will be restarted. Type its number, or a command for this host [1]: ", "1"
	}
	answers := bufio.NewScanner(os.Stdin)
	for {
		_, _ = io.WriteString(w, question)
		answered := make(chan bool, 1)
		go func() { answered <- answers.Scan() }() // a read of the terminal cannot be ended, and Ctrl-C must work
		var ok bool
		select {
		case ok = <-answered:
		case <-ctx.Done():
		}
		if !ok {
			_, _ = fmt.Fprintln(w)
			return errors.New("no game was named, so no suite was written")
		}
		answer := cmp.Or(strings.TrimSpace(answers.Text()), usual)
		n, err := strconv.Atoi(answer)
		if err != nil {
			if f.Command, err = starter.Words(answer); err == nil {
				return nil
			}
			complain(w, err)
		} else if n >= 1 && n <= len(phones) {
			f.Device, f.Package = phones[n-1].Serial, phones[n-1].Front
			return nil
		}
	}
}
