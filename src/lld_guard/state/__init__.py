"""What is stored between runs, and its versions."""
