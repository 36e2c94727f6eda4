"""Tools for C#, F# and Visual Basic."""
