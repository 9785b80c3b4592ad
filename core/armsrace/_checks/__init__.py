"""Testing a component against its contract."""
