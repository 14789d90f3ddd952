-- +goose Up
-- The runs whose logs have been tallied.
CREATE TABLE tallies (
    run    INTEGER PRIMARY KEY REFERENCES runs,
    suite  TEXT    NOT NULL, -- as in its orders
    cycles INTEGER NOT NULL
) STRICT;

-- A kind's totals over one run.
CREATE TABLE warnings (
    run      INTEGER NOT NULL REFERENCES tallies,
    id       TEXT    NOT NULL,
    count    INTEGER NOT NULL,
    cycles   INTEGER NOT NULL,
    level    TEXT    NOT NULL,
    template TEXT    NOT NULL,
    example  TEXT    NOT NULL,
    PRIMARY KEY (run, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX warnings_by_kind ON warnings (id, run);

CREATE TABLE warning_cases (
    run     INTEGER NOT NULL,
    id      TEXT    NOT NULL,
    case_id TEXT    NOT NULL,
    PRIMARY KEY (run, id, case_id),
    FOREIGN KEY (run, id) REFERENCES warnings
) STRICT, WITHOUT ROWID;
