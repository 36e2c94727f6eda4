"""Takes a change through `lld` and `work`, and gathers what they find."""
