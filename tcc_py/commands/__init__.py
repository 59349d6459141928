"""One module for each command. Each has `main(arguments) -> int`, and is imported only when it is asked for."""
