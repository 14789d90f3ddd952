-- Instants are Unix microseconds; durations (*_us) are microseconds.

-- +goose Up
CREATE TABLE runs (
    n           INTEGER PRIMARY KEY,
    id          TEXT    NOT NULL UNIQUE,
    started     INTEGER NOT NULL,
    mode        TEXT    NOT NULL,
    suite       TEXT    NOT NULL,
    suite_hash  TEXT    NOT NULL,
    build       TEXT    NOT NULL,
    platform    TEXT    NOT NULL,
    device      TEXT    NOT NULL,
    plan_cycles INTEGER NOT NULL, -- 0 if only plan_until ends the run
    plan_until  INTEGER,
    gate_passes INTEGER NOT NULL,
    gate_battery_floor INTEGER NOT NULL, -- percent; 0 if the gate is off
    gate_battery_asked INTEGER NOT NULL,
    ended       INTEGER, -- NULL while it runs, or if it was killed
    cut         TEXT    NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE cases (
    run      INTEGER NOT NULL REFERENCES runs,
    id       TEXT    NOT NULL,
    position INTEGER NOT NULL,
    title    TEXT    NOT NULL,
    PRIMARY KEY (run, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE cycles (
    run       INTEGER NOT NULL REFERENCES runs,
    cycle     INTEGER NOT NULL,
    started   INTEGER NOT NULL,
    took_us   INTEGER NOT NULL DEFAULT 0,
    setup_us  INTEGER NOT NULL DEFAULT 0,
    mend_us   INTEGER NOT NULL DEFAULT 0, -- the part of the set-up that was recovery
    abandoned INTEGER NOT NULL DEFAULT 0,
    ended     INTEGER NOT NULL DEFAULT 0,
    open_case TEXT    NOT NULL DEFAULT '', -- it has begun, and has no result yet
    PRIMARY KEY (run, cycle)
) STRICT, WITHOUT ROWID;

CREATE TABLE results (
    n           INTEGER PRIMARY KEY,
    run         INTEGER NOT NULL,
    cycle       INTEGER NOT NULL,
    case_id     TEXT    NOT NULL,
    reason      TEXT    NOT NULL,
    detail      TEXT    NOT NULL,
    proof       INTEGER NOT NULL, -- 0 none, 1 screen, 2 log, 3 state, 4 rpc
    product_us  INTEGER NOT NULL,
    waits_us    INTEGER NOT NULL,
    harness_us  INTEGER NOT NULL,
    recovery_us INTEGER NOT NULL,
    taps        INTEGER NOT NULL,
    retaps      INTEGER NOT NULL,
    fallbacks   INTEGER NOT NULL,
    popups      INTEGER NOT NULL,
    pictures    TEXT    NOT NULL, -- paths under the run's folder, one a line
    capture_us  INTEGER NOT NULL DEFAULT 0, -- these four are parts of harness_us
    search_us   INTEGER NOT NULL DEFAULT 0,
    input_us    INTEGER NOT NULL DEFAULT 0,
    bridge_us   INTEGER NOT NULL DEFAULT 0,
    resolution_us INTEGER NOT NULL DEFAULT 0,
    margin      REAL    NOT NULL DEFAULT 0,
    film        TEXT    NOT NULL DEFAULT '', -- as pictures
    log         TEXT    NOT NULL DEFAULT '', -- its last lines
    UNIQUE (run, cycle, case_id),
    FOREIGN KEY (run, cycle) REFERENCES cycles,
    FOREIGN KEY (run, case_id) REFERENCES cases
) STRICT;

CREATE TABLE steps (
    result      INTEGER NOT NULL REFERENCES results,
    position    INTEGER NOT NULL,
    verb        TEXT    NOT NULL,
    place       TEXT    NOT NULL,
    product_us  INTEGER NOT NULL,
    waits_us    INTEGER NOT NULL,
    harness_us  INTEGER NOT NULL,
    recovery_us INTEGER NOT NULL,
    PRIMARY KEY (result, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE crashes (
    n      INTEGER PRIMARY KEY,
    run    INTEGER NOT NULL,
    cycle  INTEGER NOT NULL,
    detail TEXT    NOT NULL,
    FOREIGN KEY (run, cycle) REFERENCES cycles
) STRICT;
CREATE INDEX crashes_by_run ON crashes (run);

CREATE TABLE incidents (
    n           INTEGER PRIMARY KEY,
    run         INTEGER NOT NULL,
    cycle       INTEGER NOT NULL,
    case_id     TEXT    NOT NULL, -- may be empty
    cause       TEXT    NOT NULL,
    detail      TEXT    NOT NULL,
    rungs       TEXT    NOT NULL, -- in the order tried, one a line
    worked      TEXT    NOT NULL,
    cases_lost  INTEGER NOT NULL,
    cycles_lost INTEGER NOT NULL,
    took_us     INTEGER NOT NULL,
    film        TEXT    NOT NULL, -- as results.pictures
    FOREIGN KEY (run, cycle) REFERENCES cycles
) STRICT;
CREATE INDEX incidents_by_run ON incidents (run);

CREATE TABLE snapshots (
    n          INTEGER PRIMARY KEY,
    run        INTEGER NOT NULL,
    cycle      INTEGER NOT NULL,
    case_id    TEXT    NOT NULL,
    name       TEXT    NOT NULL,
    width      INTEGER NOT NULL,
    height     INTEGER NOT NULL,
    lookalikes INTEGER NOT NULL, -- the number of its group
    flags      TEXT    NOT NULL, -- one a line
    uncompared TEXT    NOT NULL, -- why; empty if it was compared with a reference
    picture    TEXT    NOT NULL, -- under the run's folder; empty if not kept
    marked     TEXT    NOT NULL,
    FOREIGN KEY (run, cycle) REFERENCES cycles
) STRICT;
CREATE INDEX snapshots_by_run ON snapshots (run);

CREATE TABLE pauses (
    n       INTEGER PRIMARY KEY,
    run     INTEGER NOT NULL REFERENCES runs,
    stopped INTEGER NOT NULL,
    resumed INTEGER NOT NULL
) STRICT;

-- A vital that was not measured is NULL.
CREATE TABLE samples (
    n        INTEGER PRIMARY KEY,
    run      INTEGER NOT NULL REFERENCES runs,
    moment   TEXT    NOT NULL,
    cycle    INTEGER NOT NULL, -- 0 outside a cycle
    taken    INTEGER NOT NULL,
    percent  REAL,
    mah      REAL,
    plugged  INTEGER,
    charging TEXT,
    celsius  REAL,
    thermal  INTEGER,
    memory   INTEGER, -- bytes
    storage  INTEGER, -- bytes free
    missed   TEXT    NOT NULL -- readings that failed, one a line
) STRICT;
CREATE INDEX samples_by_run ON samples (run);

CREATE TABLE rests (
    n         INTEGER PRIMARY KEY,
    run       INTEGER NOT NULL REFERENCES runs,
    began     INTEGER NOT NULL,
    why       TEXT    NOT NULL,
    ended     INTEGER, -- NULL while it lasts, or if its run was killed
    recovered INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A run has orders before it has a row in runs.
CREATE TABLE orders (
    n        INTEGER PRIMARY KEY,
    id       TEXT    NOT NULL UNIQUE,
    document TEXT    NOT NULL, -- record.Orders, as JSON
    finished INTEGER NOT NULL DEFAULT 0
) STRICT;
