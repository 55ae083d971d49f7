"""What differs by entity type. `table` has a row for each kind, and a kind that needs code has a module."""
