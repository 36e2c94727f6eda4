"""Hooks for coding agents: one module for each agent, with its payload in and its reply out.

A hook runs after every edit, so all but `checking` and `installing` import only `json`, `os`, `re`
and `sys`. Even `typing`, `pathlib` or `dataclasses` would use up most of the time that it may take.
"""
