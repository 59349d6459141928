"""C text to assembly text."""
