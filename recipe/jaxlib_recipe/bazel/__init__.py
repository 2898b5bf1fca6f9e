"""The source origin: settings become a plan, a preflight checks it against the tree, and the driver runs it."""
