"""What each kind of component must offer, and base classes that make it easy to."""
