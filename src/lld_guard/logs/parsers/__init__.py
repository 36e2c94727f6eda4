"""One module for each kind of tool output. `registry` lists them."""
