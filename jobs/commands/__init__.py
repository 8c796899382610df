"""The implementations of the subcommands, and their terminal and HTML output."""
