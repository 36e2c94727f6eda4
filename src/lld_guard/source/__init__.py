"""What does this source code hold? Nothing here knows of designs."""
