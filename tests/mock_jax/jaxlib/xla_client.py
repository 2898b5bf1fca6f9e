import ctypes
from pathlib import Path

answer = ctypes.CDLL(str(Path(__file__).with_name("_jax.so"))).answer
