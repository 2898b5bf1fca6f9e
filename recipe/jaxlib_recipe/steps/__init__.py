"""What conda-build runs: `produce` gets the wheels of a row, and `outputs` fills each package from them."""
