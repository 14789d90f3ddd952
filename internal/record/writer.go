package record

import (
	"context"
	"database/sql"
	"errors"
)

// A writer runs the statements of one transaction, up to the first error.
type writer struct {
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt // which the transaction closes
	started  map[*Journal]int64   // the journals that it gave a row, with what they had before
	err      error
}

// prepare returns nil after an error. Compiling a statement costs several times as much as running it.
func (w *writer) prepare(statement string) *sql.Stmt {
	if w.err == nil && w.prepared[statement] == nil {
		w.prepared[statement], w.err = w.tx.PrepareContext(w.ctx, statement) //nolint:sqlclosecheck // the transaction does
	}
	if w.err != nil {
		return nil
	}
	return w.prepared[statement]
}

// brief is the context of one statement. The driver would start a goroutine to watch each
// that can end; these take microseconds, and the transaction ends with w.ctx all the same.
func (w *writer) brief() context.Context { return context.WithoutCancel(w.ctx) }

// scan reads the one value that a query gives.
func (w *writer) scan(into any, query string, args ...any) {
	if s := w.prepare(query); s != nil {
		w.err = s.QueryRowContext(w.brief(), args...).Scan(into)
	}
}

// keep runs a statement that may change nothing: only regression runs have summaries.
func (w *writer) keep(statement string, args ...any) (result sql.Result) {
	if s := w.prepare(statement); s != nil {
		result, w.err = s.ExecContext(w.brief(), args...)
	}
	return result
}

// exec returns the row id of what it inserted. Each statement must change a row.
func (w *writer) exec(statement string, args ...any) (row int64) {
	result := w.keep(statement, args...)
	if w.err != nil {
		return 0
	}
	if changed, _ := result.RowsAffected(); changed == 0 {
		w.err = errors.New("the event belongs to nothing that was recorded")
		return 0
	}
	row, w.err = result.LastInsertId()
	return row
}
