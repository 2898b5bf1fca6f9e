"""`build`: conda-build runs on each row, and the packages wait in a stage until they have passed."""
