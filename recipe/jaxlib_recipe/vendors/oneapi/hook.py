"""Installed as jax_oneapi_plugin._conda."""

import logging
import sys
from collections.abc import Callable


def prepare_oneapi() -> None:
    """The RPATH and LD_LIBRARY_PATH find every library."""


def _say(error: Exception) -> None:
    if sys.modules["jax"].config.jax_platforms != "cpu":
        reason = "there is no Intel GPU" if "No visible GPU" in str(error) else " ".join(str(error).split())
        logging.getLogger("jax").warning("JAX has only the CPU: %s. For help, run jaxlib-doctor.", reason)


def adapt(registration: dict[str, Callable[..., None]]) -> None:
    """With no oneMKL, upstream prints a traceback. With no GPU it raises, and leaves JAX with no backend at all."""
    initialize = registration["initialize"]

    def initialize_or_say_why() -> None:
        try:
            initialize()
        except RuntimeError as error:
            _say(error)
            return
        backend = sys.modules["jax._src.xla_bridge"]._backend_factories["oneapi"]
        make_client = backend.factory

        def make_client_or_say_why() -> object:
            try:
                return make_client()
            except RuntimeError as error:
                if not sys.modules["jax"].config.jax_platforms:  # or else JAX raises, as the user has asked
                    _say(error)
                raise

        backend.factory, backend.fail_quietly = make_client_or_say_why, True

    registration["initialize"] = initialize_or_say_why
