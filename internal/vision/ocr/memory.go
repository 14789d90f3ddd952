package ocr

import (
	"context"
	"image"
	"strings"
)

// remembered is how many readings a generation holds: some tens of screens.
const remembered = 2048

// A view is a line in one of the styles.
type view struct {
	line  *line
	style style
}

type key struct {
	shape    uint64
	style    style
	language string
}

// A memory keeps what strips read as. What goes unused for two generations is
// forgotten.
type memory struct {
	language   string // of the present query
	checked    string // languages known to be installed
	young, old map[key][]word
	processes  int
}

func (m *memory) key(v view) key { return key{v.line.strip.shape, v.style, m.language} }

// age starts a generation if one is full. Nothing is forgotten during a query.
func (m *memory) age() {
	if m.young == nil || len(m.young) >= remembered {
		m.young, m.old = map[key][]word{}, m.young
	}
}

func (m *memory) recall(v view) ([]word, bool) {
	k := m.key(v)
	words, ok := m.young[k]
	if !ok {
		if words, ok = m.old[k]; ok {
			m.young[k] = words
		}
	}
	return words, ok
}

// learn reads the views that are new, in one process.
func (m *memory) learn(ctx context.Context, views []view) error {
	var keys []key
	var pages []*image.Gray
	for _, v := range views {
		if _, ok := m.recall(v); !ok {
			keys, pages = append(keys, m.key(v)), append(pages, v.line.page(v.style))
		}
	}
	if len(pages) == 0 {
		return nil
	}
	// Of several languages, tesseract passes over those that it lacks.
	if strings.Contains(m.language, "+") && m.language != m.checked {
		if err := Missing(ctx, m.language); err != nil {
			return err
		}
		m.checked = m.language
	}
	m.processes++
	readings, err := recognise(ctx, pages, m.language)
	for i, words := range readings {
		m.young[keys[i]] = words
	}
	return err
}
