exports_files(["compiler.c"])
