"""The torch networks and their training loop. Importing this package does not import torch."""
