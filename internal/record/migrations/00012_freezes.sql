-- +goose Up
ALTER TABLE crashes ADD COLUMN froze INTEGER NOT NULL DEFAULT 0;
UPDATE crashes SET froze = 1 WHERE detail LIKE '%Report the freeze %';
