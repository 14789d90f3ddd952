-- +goose Up
ALTER TABLE results ADD COLUMN clue TEXT; -- as JSON; NULL if there is none
