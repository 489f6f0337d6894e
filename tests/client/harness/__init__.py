"""A host and scripted servers, for tests of the client runtime."""
