"""Loading and validating the job file."""
