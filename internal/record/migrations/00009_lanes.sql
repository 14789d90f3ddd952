-- A lane is one device's share of a run. It has orders and a row in runs of its own, as RUN/devices/KEY.

-- +goose Up
ALTER TABLE runs ADD COLUMN plan_sharing TEXT NOT NULL DEFAULT '';

CREATE TABLE lanes (
    id       TEXT    PRIMARY KEY,
    parent   TEXT    NOT NULL, -- its run's id
    replayed INTEGER NOT NULL DEFAULT 0 -- the number of the last event that came from another host
) STRICT, WITHOUT ROWID;
CREATE INDEX lanes_by_parent ON lanes (parent);

-- The lanes' cycles, in the order in which their ends arrived or, until then, their starts.
CREATE TABLE arrivals (
    n     INTEGER PRIMARY KEY,
    run   INTEGER NOT NULL,
    cycle INTEGER NOT NULL,
    UNIQUE (run, cycle),
    FOREIGN KEY (run, cycle) REFERENCES cycles
) STRICT;

CREATE TABLE notes (
    n      INTEGER PRIMARY KEY,
    id     TEXT    NOT NULL, -- of a run, which need not have started
    kind   TEXT    NOT NULL,
    noted  INTEGER NOT NULL,
    device TEXT    NOT NULL,
    cycle  INTEGER NOT NULL,
    detail TEXT    NOT NULL,
    UNIQUE (id, kind, noted, device, cycle, detail)
) STRICT;
