"""How far the shown run can be trusted: its check-up, and how firm its ranking is."""

from hci_core.present.firmness import sureness_sentence
from hci_core.projects.project import Project
from pages.common import text
from pages.common.checkup import show_checkup
from pages.common.navigation import link
from pages.common.shown import need_run
from pages.common.stability import offer_stability, refit_firmness


def trust_tab(_: Project) -> None:
    opened = need_run()
    text.heading(f"Check-up of “{opened.run.name}”")
    show_checkup(opened)
    if opened.run.stated:
        return
    text.heading("How firm is the ranking?")
    if stability := offer_stability(opened):
        text.sentence(sureness_sentence(opened.ranking, refit_firmness(opened, stability)))
        link("ranking", "See each alternative's range of ranks", tab="firmness")
        link("model", "See the ranges of the importances and curves")
    elif not opened.run.stopped:
        text.caption("Other data like yours would give a slightly different model. See how far ranks could move.")
