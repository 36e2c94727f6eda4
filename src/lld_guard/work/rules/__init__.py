"""The rules that hold a change against its design."""
