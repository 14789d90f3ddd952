-- Summaries of regression runs, kept up with each event, so that history never reads results.
-- Times are kept as count, sum, sum of squares, least and most, in seconds.

-- +goose Up
CREATE TABLE summaries (
    run           INTEGER PRIMARY KEY REFERENCES runs,
    suite         TEXT    NOT NULL, -- record.Orders.Suite
    outcome       TEXT    NOT NULL DEFAULT '', -- empty while it runs, or if it was killed
    cycles        INTEGER NOT NULL DEFAULT 0, -- begun
    timed         INTEGER NOT NULL DEFAULT 0, -- cycles that ended and were not abandoned
    total         REAL    NOT NULL DEFAULT 0,
    squares       REAL    NOT NULL DEFAULT 0,
    least         REAL    NOT NULL DEFAULT 0,
    most          REAL    NOT NULL DEFAULT 0,
    frame_p95_us  INTEGER NOT NULL DEFAULT 0, -- of the worst cycle; 0 if not measured
    frame_p99_us  INTEGER NOT NULL DEFAULT 0,
    first_memory  INTEGER, -- bytes at the end of the first cycle that measured them
    memory_growth INTEGER -- from then to the last such
) STRICT;

CREATE TABLE case_summaries (
    run       INTEGER NOT NULL REFERENCES summaries,
    case_id   TEXT    NOT NULL,
    failed    INTEGER NOT NULL DEFAULT 0,
    evidence  INTEGER NOT NULL DEFAULT 0,
    blocked   INTEGER NOT NULL DEFAULT 0,
    skipped   INTEGER NOT NULL DEFAULT 0,
    taps      INTEGER NOT NULL DEFAULT 0,
    retaps    INTEGER NOT NULL DEFAULT 0,
    fallbacks INTEGER NOT NULL DEFAULT 0,
    timed     INTEGER NOT NULL DEFAULT 0, -- the passes, whose product times follow
    total     REAL    NOT NULL DEFAULT 0,
    squares   REAL    NOT NULL DEFAULT 0,
    least     REAL    NOT NULL DEFAULT 0,
    most      REAL    NOT NULL DEFAULT 0,
    PRIMARY KEY (run, case_id)
) STRICT, WITHOUT ROWID;

-- The reasons that each case has failed for in a run.
CREATE TABLE failures (
    run     INTEGER NOT NULL REFERENCES summaries,
    case_id TEXT    NOT NULL,
    reason  TEXT    NOT NULL,
    PRIMARY KEY (run, case_id, reason)
) STRICT, WITHOUT ROWID;

-- What was known when a run began. An earlier run may be resumed later, or still be running.
CREATE TABLE pasts (
    run      INTEGER PRIMARY KEY REFERENCES summaries,
    document BLOB NOT NULL -- event.Past, as gob
) STRICT;
