-- +goose Up

-- The round trips to the game's bridge in a cycle, in cases and between them.
ALTER TABLE cycles ADD COLUMN bridge_calls INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cycles ADD COLUMN bridge_us INTEGER NOT NULL DEFAULT 0;
