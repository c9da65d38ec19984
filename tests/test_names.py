import ast
from collections import Counter

from workflow.rules.environment import PACKAGES, PROJECT


def test_no_two_classes_have_one_name():
    trees = [ast.parse(p.read_text()) for name in PACKAGES for p in (PROJECT / name).rglob("*.py")]
    names = Counter(x.name for tree in trees for x in tree.body if isinstance(x, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
