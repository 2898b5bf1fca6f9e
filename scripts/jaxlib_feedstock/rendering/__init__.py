"""`rerender`: the files that are generated from backends.yaml and the locks."""
