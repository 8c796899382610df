"""GEL: the indicator matrix W of a table, its statistics, its axes V, and the projection W V."""
