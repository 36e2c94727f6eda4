"""Does the change bear out what it claims?"""
