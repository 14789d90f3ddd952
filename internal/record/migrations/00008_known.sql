-- +goose Up
ALTER TABLE runs ADD COLUMN device_name TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN gate_fail_rate REAL; -- in percent; null without the gate

CREATE TABLE known_bugs (
    run     INTEGER NOT NULL REFERENCES runs,
    case_id TEXT    NOT NULL,
    bug     TEXT    NOT NULL,
    reason  TEXT    NOT NULL,
    PRIMARY KEY (run, case_id)
) STRICT, WITHOUT ROWID;
