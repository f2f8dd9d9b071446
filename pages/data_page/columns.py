"""What each column holds, and its role."""

import pandas as pd
import streamlit as st

from hci_core.present import style
from hci_core.projects.project import Project
from hci_core.projects.roles import role_of
from hci_core.tables import ColumnProfile
from pages.common.reading import KINDS


def show_columns(project: Project) -> None:
    columns = project.data.columns.values()
    summary = pd.DataFrame(
        {
            "Column": [column.name for column in columns],
            "Role": [role_of(project, column.name) for column in columns],
            "Type": [KINDS[column.kind] for column in columns],
            "Distribution": [column.histogram for column in columns],
            "Values": [_values(column) for column in columns],
            "Empty cells": [column.empty for column in columns],
        }
    )
    bars = st.column_config.BarChartColumn(color=style.PRIMARY, y_min=0, width=150)
    st.dataframe(summary, hide_index=True, column_config={"Distribution": bars}, key="columns")


def _values(column: ColumnProfile) -> str:
    if not column.distinct:
        return "none"
    if column.kind == "date":
        return f"{column.minimum:%Y-%m-%d} to {column.maximum:%Y-%m-%d}"
    if column.kind == "number":
        return f"{style.value(column.minimum)} to {style.value(column.maximum)}"
    shown = ", ".join(style.shorten(level, 20) for level in column.levels[: 5 if column.distinct <= 5 else 2])
    return shown if column.distinct <= 5 else f"{shown} and {column.distinct - 2:,} more"
