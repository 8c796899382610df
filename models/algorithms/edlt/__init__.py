"""EDLT: the layout of features in an image, and the rendering of rows as images."""
