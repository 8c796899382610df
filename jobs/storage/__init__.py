"""Storage primitives for readers and writers: locations, Delta tables, locks and lineage."""
