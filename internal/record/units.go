package record

import (
	"database/sql"
	"database/sql/driver"
	"time"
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

func (t *instant) Scan(src any) error {
	var n sql.NullInt64
	err := n.Scan(src)
	if n.Valid {
		*t = instant(time.UnixMicro(n.Int64))
	}
	return err
}
