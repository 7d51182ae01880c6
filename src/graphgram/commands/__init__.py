"""What each command does, as one function that Python can call too."""
