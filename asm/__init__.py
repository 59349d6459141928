"""Assembly text to an object file."""
