from types import SimpleNamespace

from workflow.rules.plan import Plan


def test_pretraining_and_what_it_needs_come_first_and_then_other_training(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = Plan({})
    plan.job("table", "table4")

    def priorities(rule, start=""):
        names = [name for of, name in plan.graph.jobs if of == rule and name.startswith(start)]
        return {plan.priority(rule)(SimpleNamespace(name=name)) for name in names}

    assert priorities("train", "pretrain") == {2}
    assert priorities("extract", "demo_studio") == priorities("text_bank") == {2}
    assert priorities("train", "attack") == priorities("extract", "demo_indoors") == {1}
    assert priorities("features") == priorities("evaluate") == priorities("table") == {0}
