from html.parser import HTMLParser

import pytest

from hci_core.hierarchy import Hierarchy
from hci_core.present.tree import Card, open_groups, tree_html

CAR = Hierarchy.from_yaml("tree: {Car: [{Price: [buying, upkeep]}, {Technical: [{Comfort: [doors, boot]}, safety]}]}")


class Drawing(HTMLParser):
    """Each card's attributes, texts and depth in the nested lists, as a browser would parse them."""

    def __init__(self, html):
        super().__init__()
        self.cards, self.tags, self.depth = [], set(), 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.depth += tag == "ul"
        if "data-node" in dict(attrs):
            self.cards.append({**dict(attrs), "depth": self.depth, "texts": []})

    def handle_endtag(self, tag):
        self.depth -= tag == "ul"

    def handle_data(self, data):
        if self.cards:
            self.cards[-1]["texts"].append(data)


def test_cards_nest_as_the_tree_does():
    cards = Drawing(tree_html(CAR)).cards
    assert [card["texts"] for card in cards] == [[name] for name in CAR.nodes]
    assert [card["depth"] for card in cards] == [1, 2, 3, 3, 2, 3, 4, 4, 3]


def test_users_text_stays_text():
    name = '<b>x</b>"><img src=x>'
    hierarchy = Hierarchy.of_columns(["a"]).regrouped({"Top": [name], name: ["a"]})
    drawing = Drawing(tree_html(hierarchy, {name: Card(name, name, change=1, change_text=name)}))
    assert drawing.cards[1]["texts"] == [name, name, name, "▲", name]
    assert not drawing.tags & {"b", "img", "script", "link"}


@pytest.mark.parametrize(
    ("change", "texts"), [(0.042, ["▲", "+4.2"]), (-0.042, ["▼", "−4.2"]), (-1e-9, ["0.0"]), (float("nan"), [])]
)
def test_a_change_shows_its_direction_without_colour(change, texts):
    assert Drawing(tree_html(CAR, {"Car": Card(change=change)})).cards[0]["texts"] == ["Car", *texts]


def test_only_the_selected_card_is_current():
    cards = Drawing(tree_html(CAR, selected="boot", clickable=True)).cards
    assert [card["texts"] for card in cards if "aria-current" in card] == [["boot"]]


def test_bars_stay_inside_their_track():
    html = tree_html(CAR, {"Car": Card(bar=1.2, rival_bar=0.25), "boot": Card(bar=-0.1)})
    assert all(f'style="width:{width}"' in html for width in ("100.0%", "25.0%", "0.0%"))


def test_small_trees_start_open_and_big_ones_only_along_the_selected_path():
    groups = {f"G{g}": [f"c{g}{i}" for i in range(5)] for g in range(8)}
    big = CAR.regrouped({"Top": list(groups), **groups})
    assert open_groups(CAR) == set(CAR.groups)
    assert open_groups(big) == {"Top"}
    assert open_groups(big, "c31") == {"Top", "G3"}
