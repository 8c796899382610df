"""Event tables, and the window of past events that each row may read."""
