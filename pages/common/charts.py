"""Draw the figures of `hci_core.present`."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from hci_core.present.style import PLOTLY_CONFIG


def chart(figure: go.Figure, *, key: str, **options: Any) -> Any:
    """Streamlit's theme lends the text its light or dark colour. `options`, such as `on_select`, are passed on."""
    return st.plotly_chart(figure, key=key, config=PLOTLY_CONFIG, **options)
