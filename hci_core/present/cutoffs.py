"""A cut-off between two classes and what it costs, in words and charts. Every text is plain and unescaped."""

from dataclasses import dataclass

import plotly.graph_objects as go

from hci_core.analysis.cutoffs import Costs, Decisions
from hci_core.analysis.held_out import HeldOut
from hci_core.estimators.base import HCIModel
from hci_core.present import style
from hci_core.present.alternative import is_neutral
from hci_core.present.chances import class_name, cutoff_of, cutoff_text
from hci_core.present.quality import confusion_figure

_PER = 100  # Rows that a cost is given for.


@dataclass(frozen=True)
class Wording:
    """Where neither class is the better, rows are flagged and not accepted."""

    worse: str
    better: str
    accept: str
    accepts: str
    accepted: str
    accepting: str
    refused: str
    refusing: str

    @classmethod
    def of(cls, model: HCIModel) -> "Wording":
        worse, better = (class_name(model, level) for level in model.outcome_.levels)
        if is_neutral(model):
            return cls(worse, better, "flag", "flags", "flagged", "flagging", "not flagged", "missing")
        return cls(worse, better, "accept", "accepts", "accepted", "accepting", "refused", "refusing")

    @property
    def mistakes(self) -> tuple[str, str]:
        """In the order of `Costs`."""
        return f"{self.accepting} a {self.worse}", f"{self.refusing} a {self.better}"


def cutoff_sentence(model: HCIModel, share: float | None = None) -> str:
    """The rule in force and, given the share of the table that it accepts, that too."""
    words, cutoff = Wording.of(model), cutoff_text(cutoff_of(model))
    rule = f"A row is {words.accepted} when its chance of {words.better} is at least {cutoff}."
    if share is None:
        return rule
    how = ", counted by weight" * bool(model.hierarchy_.row_weight)
    how += ", before the requirements" * bool(model.hierarchy_.require)
    return f"{rule} That {words.accepts} {style.percent(share)} of the table{how}."


def costs_sentence(model: HCIModel, stated: Costs | None = None) -> str:
    """The costs for which the cut-off in force is the best or, if the `stated` ones are others, their own cut-off."""
    if stated and (best := cutoff_text(stated.cutoff())) != cutoff_text(cutoff_of(model)):
        return f"The share sets this cut-off; your costs alone would set {best}."
    costs, (first, second) = Costs.behind(cutoff_of(model)), Wording.of(model).mistakes
    if costs.accepting == costs.refusing:
        return "This cut-off takes both mistakes to be equally bad."
    graver, lesser = (first, second) if costs.accepting > costs.refusing else (second, first)
    times = style.number(max(costs.accepting, costs.refusing))
    return f"This cut-off takes {graver} to be {times} times as bad as {lesser}."


def confusion_sentence(model: HCIModel, held_out: HeldOut, decisions: Decisions) -> str:
    words, counts = Wording.of(model), decisions.confusion
    rows = f"Of {style.count(len(held_out.rows), 'held-out row')}{', counted by weight' * held_out.is_weighted}"
    shares = [
        f"{style.percent(accepted / (refused + accepted))} of the {name}"
        for name, (refused, accepted) in ((words.better, counts[1]), (words.worse, counts[0]))
        if refused + accepted
    ]
    return f"{rows}, it {words.accepts} {' and '.join(shares)}."


def saving_sentence(model: HCIModel, decisions: Decisions) -> str:
    """Against the cheaper of accepting all and none. It claims a gain or a loss only where the interval shows one."""
    words, simple = Wording.of(model), min(decisions.accepting_all, decisions.accepting_none)
    rule = f"{words.accepting} {'all' if simple == decisions.accepting_all else 'none'}"
    low, high = decisions.saving
    if decisions.cost == simple:
        return f"On these rows it costs the same as {rule}."
    if not simple:
        return f"These rows are all of one class, so they cannot show what it saves on {rule}."
    gap = f"{style.percent(abs(1 - decisions.cost / simple))} {'less' if decisions.cost < simple else 'more'}"
    if low <= 0 <= high:
        return f"On these rows it costs {gap} than {rule}, but that may be luck."
    ends = " to ".join(map(style.percent, sorted([abs(min(low / simple, 1)), abs(min(high / simple, 1))])))
    return f"On these rows it costs {gap} than {rule} (90% interval {ends})."


def decisions_figure(model: HCIModel, decisions: Decisions, *, height: int = 260) -> go.Figure:
    """The confusion matrix at the cut-off."""
    words = Wording.of(model)
    actual = [name[1:-1] for name in (words.worse, words.better)]
    predicted = [words.refused.capitalize(), words.accepted.capitalize()]
    return confusion_figure(decisions.confusion, actual, predicted, height).update_xaxes(title_text="")


def cost_figure(model: HCIModel, decisions: Decisions, *, height: int = 260) -> go.Figure:
    verb = Wording.of(model).accept.capitalize()
    costs = {"This cut-off": decisions.cost, f"{verb} all": decisions.accepting_all}
    costs[f"{verb} none"] = decisions.accepting_none
    amounts = [_PER * cost for cost in costs.values()]
    figure = style.figure(height=height, x_title=f"Cost of mistakes for every {_PER} rows", margin_t=8, bargap=0.4)
    figure.add_bar(
        x=amounts,
        y=list(costs),
        orientation="h",
        marker_color=[style.PRIMARY, style.NEUTRAL, style.NEUTRAL],
        text=[style.number(amount) for amount in amounts],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure.update_xaxes(range=[0, 1.2 * max(amounts)], showticklabels=False)
    return figure.update_yaxes(autorange="reversed", showgrid=False, ticksuffix="  ")
