"""Tools for C, C++, Go and Rust."""
