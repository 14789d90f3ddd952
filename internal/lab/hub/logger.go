package hub

import (
	"errors"
	"fmt"
	"io"
	"log"
	"strconv"
	"strings"
)

// logger passes on the server's warnings and errors, without the token and as plain text.
type logger struct {
	out   *log.Logger
	token string
	fail  func(error)
}

func newLogger(w io.Writer, token string, fail func(error)) logger {
	if w == nil {
		w = io.Discard
	}
	return logger{out: log.New(w, "", log.LstdFlags), token: token, fail: fail}
}

func (l logger) text(format string, v []any) string {
	quoted := strconv.Quote(strings.ReplaceAll(fmt.Sprintf(format, v...), l.token, "***"))
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func (l logger) Noticef(string, ...any)         {}
func (l logger) Debugf(string, ...any)          {}
func (l logger) Tracef(string, ...any)          {}
func (l logger) Warnf(format string, v ...any)  { l.out.Print(l.text(format, v)) }
func (l logger) Errorf(format string, v ...any) { l.out.Print(l.text(format, v)) }
func (l logger) Fatalf(format string, v ...any) { l.fail(errors.New(l.text(format, v))) }
