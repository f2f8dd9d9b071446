import pytest

from hci_core.errors import DataError
from hci_core.projects import roles, store


def test_a_former_target_is_a_criterion_again(project):
    roles.choose_target(project, "cost")
    roles.choose_target(project, "worth")
    assert set(project.hierarchy.criteria) == {"size", "cost"}
    assert [roles.role_of(project, name) for name in project.table] == ["Name", "Criterion", "Criterion", "Target"]


def test_the_order_of_unfamiliar_classes_is_asked_for_and_never_guessed():
    project = store.create("t.csv", b"x,y,medal\n1,2,tin\n2,3,zinc\n3,1,tin\n4,4,iron\n5,5,zinc\n")
    assert not roles.choose_target(project, "medal") and project.hierarchy.target.column is None
    assert roles.choose_target(project, "medal", ["tin", "zinc", "iron"])
    assert project.study().outcome.levels == ("tin", "zinc", "iron")


def test_a_target_with_nothing_to_learn_is_refused_and_the_file_kept():
    project = store.create("t.csv", b"x,y,same\n1,2,5\n2,3,5\n3,1,5\n")
    before = project.draft
    with pytest.raises(DataError, match=r"^The target .* same value"):
        roles.choose_target(project, "same")
    assert project.draft == before


def test_a_familiar_scale_may_turn_out_to_run_downwards():
    rows = [
        f"{price},{size},{size - 3 * step}" for step, price in enumerate(["low", "medium", "high"]) for size in range(8)
    ]
    project = store.create("t.csv", "\n".join(["price,size,worth", *rows]).encode())
    roles.choose_target(project, "worth")
    utility = project.study().fit().utility("price")
    assert utility["low"] > utility["medium"] > utility["high"]


def test_weights_in_the_file_are_stated_until_there_is_a_target_to_learn_them_from():
    project = store.create("t.csv", b"name,a,b,total\nA,1,5,3\nB,4,2,7\nC,3,3,4\nD,9,1,8\nWeights,0.7,0.3,\n")
    assert project.hierarchy.groups["Overall"].weights == {"a": 0.7, "b": 0.3}
    roles.choose_target(project, "total")
    assert project.hierarchy.groups["Overall"].weights is None
