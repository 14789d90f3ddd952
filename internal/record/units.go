package record

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"
	"time"

	"midwatch/internal/event"
)

// micros is a duration as the record holds it.
type micros time.Duration

func (m micros) Value() (driver.Value, error) { return time.Duration(m).Microseconds(), nil }

func (m *micros) Scan(src any) error {
	var n sql.NullInt64
	err := n.Scan(src)
	*m = micros(time.Duration(n.Int64) * time.Microsecond)
	return err
}

// instant is a time as the record holds it. NULL is the zero time.
type instant time.Time

func (t instant) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: time.Time(t).UnixMicro(), Valid: !time.Time(t).IsZero()}.Value()
}

func (t *instant) Scan(src any) error {
	var n sql.NullInt64
	err := n.Scan(src)
	if n.Valid {
		*t = instant(time.UnixMicro(n.Int64))
	}
	return err
}

// A list is held as one text, with an item on each line.
type list[T ~string] []T

func (l list[T]) Value() (driver.Value, error) {
	var text strings.Builder
	for _, item := range l {
		text.WriteString(string(item) + "\n")
	}
	return text.String(), nil
}

func (l *list[T]) Scan(src any) error {
	var text sql.NullString
	err := text.Scan(src)
	*l = nil
	for line := range strings.Lines(text.String) {
		*l = append(*l, T(strings.TrimSuffix(line, "\n")))
	}
	return err
}

// A clue is held as JSON. Most results have none, which is NULL.
type clue event.Clue

func (c clue) Value() (driver.Value, error) {
	if c == (clue{}) {
		return nil, nil
	}
	text, err := json.Marshal(c)
	return string(text), err
}

func (c *clue) Scan(src any) error {
	var text sql.NullString
	*c = clue{}
	if err := text.Scan(src); !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), c)
}
