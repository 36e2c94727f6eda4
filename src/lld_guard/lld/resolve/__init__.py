"""Decides what each written path means in this repository, for every rule."""
