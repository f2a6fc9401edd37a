"""The mlscope server."""
