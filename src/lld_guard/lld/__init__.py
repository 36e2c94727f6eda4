"""Is the design true of the repository?"""
