"""jaxlib-doctor: why is JAX not using my GPU? It uses the standard library alone, and changes nothing."""
