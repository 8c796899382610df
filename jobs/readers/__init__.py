"""Opening a job's input in each supported format."""
