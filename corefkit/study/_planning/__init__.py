"""What a study asks for, checked before any work."""
