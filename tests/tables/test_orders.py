from itertools import permutations

import pytest

from hci_core.tables import familiar_order


@pytest.mark.parametrize(
    "levels",
    [
        ["No", "Yes"],
        ["N", "Y"],
        ["None", "low", "Medium", "very_high"],
        ["poor", "fair", "good", "excellent"],
        ["unacc", "acc", "good", "vgood"],
        ["<5", "5-9", "10–14", "15+"],
        ["2", "4", "5more"],
        ["2", "4", "more"],
        ["under $1,000", "$1,000 to $5,000", "over $5,000"],
        ["1 star", "2 stars", "10 stars"],
        ["1st", "2nd", "3rd", "10th"],
        ["S", "M", "XL"],
    ],
)
def test_a_familiar_scale_comes_out_low_to_high_from_any_order(levels):
    assert all(familiar_order(list(shuffled)) == levels for shuffled in permutations(levels))


@pytest.mark.parametrize(
    "levels",
    [
        ["red", "green"],
        ["a", "b", "c"],
        ["low", "high", "other"],
        ["med", "medium"],
        ["1-5", "3-9"],
        ["2GB", "1TB"],
        [],
    ],
)
def test_no_order_is_made_up(levels):
    assert familiar_order(levels) is None
