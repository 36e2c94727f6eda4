"""From the blocks of a design to what it says about files."""
