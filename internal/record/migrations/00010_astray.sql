-- +goose Up
ALTER TABLE results ADD COLUMN astray INTEGER NOT NULL DEFAULT 0; -- not at the step of its case's known bug
