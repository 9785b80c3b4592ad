"""Playing and breeding generations."""
