-- +goose Up

-- Sums for each step and stage of a regression run, kept up as its cycles end,
-- so that a forecast reads one row a run.
CREATE TABLE timings (
    run      INTEGER PRIMARY KEY REFERENCES summaries,
    document BLOB NOT NULL -- []record.PartSum, as gob
) STRICT;

CREATE TABLE abnormalities (
    n     INTEGER PRIMARY KEY,
    run   INTEGER NOT NULL REFERENCES runs,
    cycle INTEGER NOT NULL,
    why   TEXT    NOT NULL,
    steps TEXT    NOT NULL -- one a line
) STRICT;
CREATE INDEX abnormalities_by_run ON abnormalities (run);
