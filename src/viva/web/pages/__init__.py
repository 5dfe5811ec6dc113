"""What the viewer shows of the library, the inbox and the ideas."""
