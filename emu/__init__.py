"""An executable to a running Linux process, on any host."""
