"""Makes GiftGenius's lists of real words and of neutral words.

Run `pip install pyspellchecker==0.9.1 vaderSentiment==3.3.2`, then `python -m scripts.word_list`.
"""

import gzip
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from snowballstemmer import stemmer
from spellchecker import SpellChecker

from mcp_jobs.giftgenius import lexicon, spelling
from mcp_jobs.giftgenius.text import words

COMMONEST = 50_000


def neutral_words() -> list[str]:
    """Common English words, without any form of one that people rated as negative or that we list as a complaint."""
    stem = stemmer("english").stemWord
    ratings = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    negative = [word for word, rating, *_ in (line.split("\t") for line in ratings) if float(rating) < 0]
    stems = {stem(word) for word in negative + words(lexicon.EVERYDAY["complaint"]["en"])}
    common = SpellChecker(language="en").word_frequency.dictionary.most_common(COMMONEST)
    return [word for word, _ in common if stem(word) not in stems]


def write(path: object, entries: Iterable[str]) -> None:
    plain = {found[0] for found in map(words, entries) if len(found) == 1}
    Path(str(path)).write_bytes(gzip.compress("\n".join(sorted(plain)).encode(), mtime=0))


if __name__ == "__main__":
    write(spelling.WORD_LIST, (entry for code in lexicon.LANGUAGES for entry in SpellChecker(language=code)))
    write(lexicon.NEUTRAL_LIST, neutral_words())
