"""Which alternative, node and rival the page is about. The address holds them by name."""

from functools import cached_property

from hci_core.errors import InputError
from hci_core.explain.moves import Moves, Step, criterion_moves, steps
from hci_core.explain.ranking import Alternative
from hci_core.present.rankings import opening
from hci_core.projects.runs import OpenRun
from pages.common import address
from pages.common.picker import picker
from pages.common.text import notice


class Focus:
    def __init__(self, opened: OpenRun) -> None:
        self.opened, self.model, self.hierarchy = opened, opened.model, opened.model.hierarchy_
        self.ranking = opened.ranking
        name, node = address.get("alternative"), address.get("node")
        try:
            position = self.ranking.find(name) if name else opening(self.ranking)
        except InputError as error:
            position = self.ranking.order[0]
            self.choose(position)
            notice(f"{error} The first in the ranking is shown instead.", "warning")
        self.alternative = self.ranking.alternative(position)
        self.position = int(position)
        self.node: str = node if node and node in self.hierarchy.nodes else self.hierarchy.root
        address.settle("alternative", self.alternative.id)

    def choose(self, position: int) -> None:
        address.put("alternative", self.ranking.names.iloc[position])

    def select(self, node: str) -> None:
        address.put("node", node)

    def key(self, name: str) -> str:
        """For a widget whose value means nothing for another alternative or run."""
        return f"{name}_{self.opened.id}_{self.position}"

    @cached_property
    def criterion_moves(self) -> dict[str, Moves]:
        return self.opened.cached("criterion_moves", lambda: criterion_moves(self.ranking))

    @cached_property
    def steps(self) -> list[Step]:
        return [step for moves in self.criterion_moves.values() for step in steps(self.alternative, moves)]

    @cached_property
    def rival(self) -> Alternative | None:
        """The one that was chosen, or else its neighbour in the ranking. None if there is no other."""
        if len(self.ranking) < 2:
            return None
        position, name = self.position, address.get("rival")
        try:
            position = self.ranking.find(name) if name else position
        except InputError as error:
            address.forget("rival")
            notice(f"{error} The nearest rival is shown instead.", "warning")
        return self.ranking.alternative(self.ranking.neighbour(position) if position == self.position else position)

    def offer_rivals(self) -> None:
        def choose(position: int) -> None:
            address.put("rival", self.ranking.names.iloc[position])

        if self.rival and self.rival.position is not None:
            picker(self.ranking, self.rival.position, "Rival", "rival", choose, skip=self.position)
