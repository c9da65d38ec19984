"""The search for a download's lists."""

from motion.datasets.downloads.search import MAX_ENTRIES, survey


def test_the_search_for_lists_does_not_read_a_large_folder_through(tmp_path):
    for number in range(MAX_ENTRIES + 50):
        (tmp_path / "train" / str(number)).mkdir(parents=True)
    sizes = [len(folder.names) for level in survey(tmp_path) for folder in level]
    assert sizes == [1, MAX_ENTRIES]
