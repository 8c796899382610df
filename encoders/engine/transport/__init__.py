"""Data transfer between the JVM, the driver and the Python workers."""
