"""`clew.trace`: a search, step by step, as text, as a page and as an animation."""

from clew.tracing.traces import Trace, trace

__all__ = ["Trace", "trace"]
