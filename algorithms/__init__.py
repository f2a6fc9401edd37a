"""The course's algorithms in plain NumPy, each a generator of immutable states."""
