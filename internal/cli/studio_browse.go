package cli

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"runtime"
)

// browse shows an address in the user's browser, which outlives the command.
// Other users can read a command line, so the browser is given a private file
// that leads to the address. The returned function removes that.
func browse(ctx context.Context, address string, warn func(error)) (forget func()) {
	fail := func(err error) { warn(fmt.Errorf("no browser opened (%w): open the address yourself", err)) }
	file, err := os.CreateTemp("", "midwatch-studio-*.html")
	if err != nil {
		fail(err)
		return func() {}
	}
	_, err = fmt.Fprintf(file, `<!doctype html><meta http-equiv="refresh" content="0;url=%[1]s"><a href="%[1]s">Open the studio</a>`, html.EscapeString(address))
	err = errors.Join(err, file.Close())
	opener := []string{"xdg-open", file.Name()}
	switch runtime.GOOS {
	case "darwin":
		opener = []string{"open", file.Name()}
	case "windows":
		opener = []string{"rundll32", "url.dll,FileProtocolHandler", file.Name()}
	}
	go func() {
		if err == nil {
			err = exec.CommandContext(context.WithoutCancel(ctx), opener[0], opener[1:]...).Run()
		}
		if err != nil && ctx.Err() == nil {
			fail(err)
		}
	}()
	return func() { _ = os.Remove(file.Name()) } // its token is of no use any more
}
