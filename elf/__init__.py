"""The object model, and its ELF and `ar` encodings."""
