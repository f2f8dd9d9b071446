"""Small projects that the tests of the pages share, with a browser and without."""

import numpy as np
import pandas as pd

from hci_core.projects import opinions, store

BIDS = """\
Supplier,Price,Lead time,Support,Founded,Staff,Phone
Acme,12.5,10,phone,2001-03-20,10,501
Birch,9.8,21,none,1995-07-14,90,502
Cobalt,15,4,on site,2015-01-31,35,503
Dune,11,14,phone,2010-11-25,60,504
"""
SUPPLIERS = {
    "Alder": (120, 9, 71),
    "Birch & <b>Co</b>": (95, 21, 64),
    "=Cedar": (150, 4, 93),
    "Elm $5 to $9": (88, 30, 55),
    "Hazel": (135, 14, 97),
    "Larch": (105, 6, 52),
    "Maple": (160, 25, 60),
    "Rowan": (110, 17, 82),
}
SUPPLIERS_TABLE = "Supplier,Cost,Days,Quality\n" + "".join(f"{n},{c},{d},{q}\n" for n, (c, d, q) in SUPPLIERS.items())
SUPPLIERS_TREE = """
tree: {Supplier score: [Cost, Days, Quality]}
criteria:
  Cost: {shape: decreasing, unit: €, label: Unit cost}
  Days: {shape: decreasing}
  Quality: {shape: increasing}
id: Supplier
"""
OFFERS_TREE = """# My own note.
tree:
  Offer:
    - Product: [quality, design]
    - Service: [speed, support]
target: {column: rating}
id: name
"""


def bids():
    """With no target and no directions, so that the Hierarchy page opens its guide."""
    return store.create("bids.csv", BIDS.encode())


def suppliers(*said, tree=SUPPLIERS_TREE):
    project = store.create("suppliers.csv", SUPPLIERS_TABLE.encode(), hierarchy_text=tree)
    for answer in said:
        opinions.answer(project, *answer)
    return project


def offers(tree=OFFERS_TREE):
    """Ratings that need a good product and good service, where either member of a group will do."""
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.random((240, 4)).round(2), columns=["quality", "design", "speed", "support"])
    product, service = table[["quality", "design"]].max(axis=1), table[["speed", "support"]].max(axis=1)
    table["rating"] = (10 * np.minimum(product, service) + generator.normal(0, 0.2, len(table))).round(2)
    table["name"] = [f"Offer {number}" for number in table.index]
    return store.create("offers.csv", table.to_csv(index=False).encode(), hierarchy_text=tree)
