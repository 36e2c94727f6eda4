"""The audit trail: its records, and statistics over them."""
