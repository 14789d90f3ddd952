-- +goose Up
CREATE TABLE widgets (
    run     INTEGER NOT NULL REFERENCES runs,
    path    TEXT    NOT NULL,
    looks   INTEGER NOT NULL,
    reached INTEGER NOT NULL, -- the looks in which it was within reach
    needed  INTEGER NOT NULL,
    barrier TEXT    NOT NULL, -- empty if it never existed
    PRIMARY KEY (run, path)
) STRICT, WITHOUT ROWID;
