"""All the Spark plumbing, once: params, the scan, the trip to Python, and saving."""
