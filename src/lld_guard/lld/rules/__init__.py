"""One module for each rule, with its page. `registry` lists them."""
