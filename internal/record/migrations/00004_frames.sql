-- +goose Up
CREATE TABLE frames (
    run        INTEGER NOT NULL,
    cycle      INTEGER NOT NULL,
    sampled_us INTEGER NOT NULL,
    histogram  TEXT    NOT NULL, -- JSON: how many frames took each time, in nanoseconds
    PRIMARY KEY (run, cycle),
    FOREIGN KEY (run, cycle) REFERENCES cycles
) STRICT;

CREATE TABLE frame_gates (
    run        INTEGER NOT NULL REFERENCES runs,
    percentile INTEGER NOT NULL,
    most_us    INTEGER NOT NULL,
    PRIMARY KEY (run, percentile)
) STRICT, WITHOUT ROWID;

CREATE TABLE load_gates (
    run      INTEGER NOT NULL REFERENCES runs,
    position INTEGER NOT NULL,
    case_id  TEXT    NOT NULL, -- it need not be among the run's cases
    most_us  INTEGER NOT NULL,
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE memory_gates (
    run    INTEGER PRIMARY KEY REFERENCES runs,
    growth INTEGER NOT NULL, -- bytes
    kept   INTEGER NOT NULL
) STRICT;
