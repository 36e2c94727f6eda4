"""Package managers and image builders."""
