-- +goose Up
CREATE INDEX runs_by_device ON runs (platform, device);
