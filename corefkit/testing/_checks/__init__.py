"""The checks of each kind of component, one kind a file."""
