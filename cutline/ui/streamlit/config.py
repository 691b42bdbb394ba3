"""What Streamlit's own configuration says about the server."""

import streamlit as st

from cutline.intake import limits


def base_path() -> str:
    """The path that the app is served under, such as "/cutline"; empty at the root."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


def upload_limit() -> int:
    """In bytes."""
    return min(limits.FILE_BYTES, int(st.get_option("server.maxUploadSize")) * limits.MEGABYTE)
