"""The step from a stated hierarchy to its ranking. There is nothing to choose or wait for, so it passes Train by."""

import streamlit as st

from hci_core.projects import runs
from hci_core.projects.project import Project
from pages.common.navigation import ONWARDS, go_to


def undirected(project: Project) -> list[str]:
    """The labels of the criteria that do not say what is better."""
    tree = project.hierarchy
    return [tree.label(name) for name, said in tree.criteria.items() if said.is_shape_open]


def ranking_button(project: Project, label: str, *, key: str) -> None:
    """The model is built only if the one shown is not it already."""
    if st.button(label, key=key, **ONWARDS):
        if project.inputs.source != "stated":
            project.learn_from("stated")
        if project.shown is None or project.changes_since(project.shown):
            runs.start_training(project)
        go_to("ranking")
