"""Workflow events in; reviews, outputs and exit codes out."""
