"""Objects and archives to a static executable."""
