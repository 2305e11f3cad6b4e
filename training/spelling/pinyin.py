"""Write pinyin.tsv: jieba's common words by their pinyin, which pypinyin gives.

python training/spelling/pinyin.py
"""

from collections import defaultdict
from importlib import metadata
from pathlib import Path

from pypinyin import lazy_pinyin

from clsi.wfst.confusions import TABLES

FEWEST = {2: 40, 3: 300}  # uses in jieba's corpus, by length


def main() -> None:
    lines = Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8")
    entries = [(-int(count), word) for word, count, _ in map(str.split, lines.splitlines())]
    groups = defaultdict(list)
    for count, word in sorted(set(entries)):
        if (
            -count >= FEWEST.get(len(word), float("inf"))
            and word.encode("gb2312", "ignore").decode("gb2312") == word
        ):
            groups["".join(lazy_pinyin(word))].append(word)
    rows = (f"{pinyin}\t{' '.join(words)}\n" for pinyin, words in sorted(groups.items()))
    (TABLES / "pinyin.tsv").write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    main()
