"""Hierarchy files for the tests: one by hand, and random ones in many layouts."""

import random

import yaml

CAR = """\
# Cars, as a buyer sees them.
tree:                    # the tree
  Car:
    - Price: [buying, upkeep]   # money
    # engineering
    - Technical:
        - Comfort: [doors, persons, boot]
        - safety  # crash tests
criteria:
  safety: {levels: [low, med, high], missing: worst}  # worst first
  buying: {shape: decreasing, label: Purchase price, unit: €}
  boot:
    shape: increasing  # litres
    range: [100, 700]
  doors: {points: {2: 0, 4: 0.9, 5: 1}}
groups:
  Price: {aggregator: weighted-sum, weights: {buying: 2, upkeep: 1}}
  Technical:
    more_important: [[safety, Comfort]]
    synergy: [[safety, Comfort, 0.2]]
target: {column: verdict, task: classification, levels: [bad, fair, good]}
id: model
split_by: respondent
"""

ODD_NAMES = [
    *("a.b", "x[0]", "no", "010", "价格", "1e-3", "null", "~", "a: b", "a, b", "x #1", "- y", "-5", "*", "&a", "!b"),
    *(
        "it's",
        'say "hi"',
        "“curly”",
        "Driver’s",
        "a\\b",
        " pad ",
        "tab\there",
        "two\nlines",
        "nb\u00a0sp",
        "{k}",
        "50%",
    ),
    *("<b>x</b>", "$5 to $9", "=1+1", "🚗", "shape", "tree", "2", "a - b", "?", "x, “y”, z"),
]


def random_document(rng: random.Random) -> dict:
    names = rng.sample(ODD_NAMES, 12) + [f"c{i}" for i in range(30)]
    rng.shuffle(names)
    criteria, groups = {}, {}

    def group(depth):
        name = names.pop()
        body = [group(depth + 1) if depth < 2 and rng.random() < 0.35 else leaf() for _ in range(rng.randint(2, 3))]
        children = [next(iter(child)) if isinstance(child, dict) else child for child in body]
        options = {
            "weights": {child: rng.randint(1, 9) for child in children},
            "synergy": [[*rng.sample(children, 2), 0.25]],
            "more_important": [rng.sample(children, 2)],
            "label": "A group",
        }
        if chosen := {key: value for key, value in options.items() if rng.random() < 0.3}:
            groups[name] = chosen
        return {name: body}

    def leaf():
        name = names.pop()
        options = {"shape": rng.choice(["auto", "increasing", "peak"]), "levels": ["lo", "hi"], "unit": "kg"}
        if chosen := {key: value for key, value in options.items() if rng.random() < 0.3}:
            criteria[name] = chosen
        return name

    tree = group(0)
    extras = {"criteria": criteria, "groups": groups, "target": rng.choice(["y", {"column": "y"}, None]), "id": "who"}
    sections = [("tree", tree), *((key, value) for key, value in extras.items() if value and rng.random() < 0.8)]
    return dict(rng.sample(sections, len(sections)))


class _OneLineScalars(yaml.SafeDumper):
    def represent_str(self, data):
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=None if data.isalnum() else '"')

    def write_double_quoted(self, text, split=True):
        super().write_double_quoted(text, split=False)


_OneLineScalars.add_representer(str, _OneLineScalars.represent_str)


def random_text(rng: random.Random) -> str:
    """Block, flow or mixed, written by PyYAML, with comments numbered "# note 7." scattered through it."""
    text = yaml.dump(
        random_document(rng),
        Dumper=_OneLineScalars,
        default_flow_style=rng.choice([True, False, False, None, None]),
        indent=rng.choice([2, 4]),
        width=rng.choice([40, 200]),
        sort_keys=False,
    )
    lines = []
    for number, line in enumerate(text.splitlines()):
        comment = f"# note {number}."
        lines += rng.choice([[line], [line], [f"{line}  {comment}"], [" " * rng.randint(0, 6) + comment, line]])
    return "\n".join(lines) + rng.choice(["", "\n"])
