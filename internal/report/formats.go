package report

import (
	"errors"
	"io"

	"midwatch/internal/event"
	"midwatch/internal/record"
)

// A Format is one form of a run's report.
type Format struct {
	Name  string
	File  string // empty unless a run leaves one
	Write func(w io.Writer, run event.Run, dir string) error
}

// Formats lists them all.
func Formats() []Format {
	return []Format{
		{"json", "result.json", WriteResult},
		{"junit", "junit.xml", func(w io.Writer, run event.Run, _ string) error { return WriteJUnit(w, run) }},
		{"html", PageName, WritePage},
		{"markdown", "", WriteMarkdown},
	}
}

// WriteFiles writes the files that a run leaves in its folder.
func WriteFiles(folder *record.Folder, run event.Run) (err error) {
	for _, f := range Formats() {
		if f.File != "" {
			err = errors.Join(err, folder.WriteFile(f.File, func(w io.Writer) error { return f.Write(w, run, folder.Dir) }))
		}
	}
	return err
}
