"""How to put a wrong path right: by its spelling (`suggestions`), or by what the design says (`guesses`)."""
