"""One push, one way: `load` reads a Snapshot, `decide` makes an Outcome of it, and `publish` writes that."""
