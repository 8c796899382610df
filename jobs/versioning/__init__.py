"""The versions of a job's model, and the input rows that each version has counted."""
