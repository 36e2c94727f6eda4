"""GitHub as a host: its API, and the events that start a workflow."""
