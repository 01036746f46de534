"""Looks words up: in the vocabulary of interests, among the things that people turn down, and in the grammar."""

import gzip
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any

from mcp_jobs.giftgenius.signs import in_words
from mcp_jobs.giftgenius.spelling import Speller, forms_of, key_of
from mcp_jobs.giftgenius.text import words

LANGUAGES = ("en", "ru", "it", "pt")
NEUTRAL_LIST = files("mcp_jobs.giftgenius") / "data" / "neutral.txt.gz"
_LONGEST_ENTRY = 4  # words
_SAID_OF_OTHERS = ("loves", "likes", "enjoys", "adores", "prefers", "wants")
_MISSPELT_ROLES = ("hate", "verdict", "except", "not")  # to miss one of these is to give what was turned down


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files("mcp_jobs.giftgenius").joinpath(f"data/{name}.toml").read_text("utf-8"))


_VOCABULARY, _GRAMMAR, EVERYDAY, REFUSALS = map(_load, ("vocabulary", "grammar", "everyday", "refusals"))


@dataclass
class Meaning:
    """All that is known of a word or a phrase."""

    role: str = "term"  # or "unknown", or a role in data/grammar.toml or data/everyday.toml
    languages: set[str] = field(default_factory=set)
    interests: list[str] = field(default_factory=list)
    things: list[str] = field(default_factory=list)  # the entries of data/refusals.toml that it names
    rules_out: list[str] = field(default_factory=list)  # those that it turns down by itself, as "vegan" does meat
    variety: bool = False  # one kind among others, as "matcha" is of tea
    vague: bool = False
    neutral: bool = False  # it has no role, but is an English word that nobody rates as negative


@dataclass(frozen=True)
class Token:
    keys: tuple[str, ...]
    meaning: Meaning

    @property
    def role(self) -> str:
        return self.meaning.role

    @property
    def topics(self) -> list[str]:
        return self.meaning.interests + self.meaning.things


class Lexicon:
    def __init__(self, tags: Iterable[str]) -> None:
        """`tags` are a catalogue's own. One that the vocabulary lacks becomes an interest of its own."""
        self._terms: dict[tuple[str, ...], Meaning] = {}
        self._in_names: dict[tuple[str, ...], list[str]] = {}
        self._spellings: set[str] = set()
        self._add_interests(tags)
        of_interests = set(self._spellings)
        self._add_refusals()
        self._grammar = _read_grammar()
        self._everyday = _read_everyday()
        self._keys = {key for term in self._terms for key in term} | self._everyday.keys()
        cues = {entry[0] for entry, meaning in self._grammar.items() if meaning.role in _MISSPELT_ROLES}
        self._spellers = Speller(of_interests), Speller(self._spellings - of_interests | cues)
        self._corrected = lru_cache(maxsize=50_000)(self._correct)

    def interests_of_tag(self, tag: str) -> list[str]:
        """The interests that a product's tag names as a whole: "espresso" and "кофе" are both coffee."""
        if tag in _VOCABULARY["interests"]:
            return [tag]
        return self._terms.get(tuple(map(key_of, words(tag))), Meaning()).interests

    def topics_of_name(self, name: str) -> set[str]:
        """The interests and things that a product's name speaks of, or hints at."""
        said = words(name)
        keys = tuple(map(key_of, said))
        named = {topic for token in self._tokens(said, keys) for topic in token.topics}
        hints = (keys[at : at + length] for at in range(len(keys)) for length in (1, 2))
        return named.union(*(self._in_names.get(hint, ()) for hint in hints))

    def scan(self, text: str) -> list[Token]:
        """The text as known phrases and unknown words, with typos corrected."""
        said = [self._corrected(word) for word in words(in_words(text))]
        tokens = list(self._tokens(said, tuple(map(key_of, said))))
        return _by_their_neighbours(_in_their_language(_with_names(tokens, text)))

    def _tokens(self, said: Sequence[str], keys: tuple[str, ...]) -> Iterator[Token]:
        start = 0
        while start < len(said):
            for end in range(min(start + _LONGEST_ENTRY, len(said)), start, -1):
                # Grammar goes by the very word, as a Russian stem would make "любой" (any) of "люблю" (love).
                if meaning := self._grammar.get(tuple(said[start:end])) or self._terms.get(keys[start:end]):
                    break
            yield Token(keys[start:end], meaning or self._everyday.get(keys[start]) or _unknown(said[start]))
            start = end

    def _correct(self, word: str) -> str:
        if key_of(word) in self._keys or (word,) in self._grammar:
            return word
        meant = self._spellers[0].corrections(word) or self._spellers[1].corrections(word)
        # A word that is an interest by itself is likelier than a part of some phrase.
        meant = [one for one in meant if self.interests_of_tag(one)] or meant
        meanings = {tuple(self._terms.get((key_of(one),), Meaning()).interests) for one in meant}
        return meant[0] if len(meanings) == 1 else word  # "bking" could be baking or biking, so it is neither

    def _add_interests(self, tags: Iterable[str]) -> None:
        for interest, languages in _VOCABULARY["interests"].items():
            for language, terms in languages.items():
                for term in terms:
                    for meaning in self._entries(term, language):
                        meaning.interests += [interest] * (interest not in meaning.interests)
                        meaning.variety |= term in _VOCABULARY["varieties"]
                        meaning.vague |= term in _VOCABULARY["vague"]
        for language, terms in _VOCABULARY["unrelated"].items():
            for term in terms:
                self._entries(term, language)
        for tag in tags:
            if not self.interests_of_tag(tag):
                for meaning in self._entries(tag, "en") + self._entries(tag.removesuffix("s"), "en"):
                    meaning.interests += [tag] * (tag not in meaning.interests)

    def _add_refusals(self) -> None:
        for thing, entry in REFUSALS.items():
            for language in LANGUAGES:
                for term in entry.get(language, ()):
                    for meaning in self._entries(term, language):
                        meaning.things.append(thing)
            for term in entry.get("said_by", ()):
                for meaning in self._entries(term, "en"):
                    meaning.rules_out.append(thing)
            for term in entry.get("found_in", ()):
                for form in _forms(term, "en"):
                    self._in_names.setdefault(form, []).append(thing)

    def _entries(self, term: str, language: str) -> list[Meaning]:
        """The meaning of each form of the term, new if need be."""
        meanings = []
        for form in _forms(term, language):
            self._spellings.update(form)
            meanings.append(self._terms.setdefault(tuple(map(key_of, form)), Meaning()))
            meanings[-1].languages.add(language)
        return meanings


def _forms(term: str, language: str) -> Iterator[tuple[str, ...]]:
    return product(*(forms_of(word, language) for word in words(term)[:_LONGEST_ENTRY]))


def _read_grammar() -> dict[tuple[str, ...], Meaning]:
    grammar: dict[tuple[str, ...], Meaning] = {}
    for role, languages in _GRAMMAR.items():
        for language, entries in languages.items():
            for entry in entries.split(","):
                grammar.setdefault(tuple(words(entry)), Meaning(role)).languages.add(language)
    return grammar


def _read_everyday() -> dict[str, Meaning]:
    return {
        key_of(form): Meaning(role)
        for role, languages in EVERYDAY.items()
        for language, entries in languages.items()
        for word in words(entries)
        for form in forms_of(word, language)
    }


def _unknown(word: str) -> Meaning:
    if re.fullmatch(r"\d+(s|st|nd|rd|th|k|km|x|am|pm)?", word):
        return Meaning("plain")
    return Meaning("unknown", neutral=word in _neutral_words())


@cache
def _neutral_words() -> frozenset[str]:
    return frozenset(gzip.decompress(NEUTRAL_LIST.read_bytes()).decode().split())


def _with_names(tokens: list[Token], text: str) -> list[Token]:
    """A capital letter in mid-sentence marks a name, as in "a spaniel called Monty"."""
    names = {
        key_of(word) for name in re.findall(r"(?<=[a-z]) [A-Z](?:[a-z]+|[A-Z]{1,2}\b)", text) for word in words(name)
    }
    if not re.search(r"\b[a-z]", text):  # Each Word Has One
        return tokens
    return [Token(t.keys, Meaning("thing")) if t.role == "unknown" and t.keys[0] in names else t for t in tokens]


def _in_their_language(tokens: list[Token]) -> list[Token]:
    """In "corrida no parque", "no" means "in the". In "i cani", "i" means "the"."""
    languages = [token.meaning.languages for token in tokens if token.role in ("term", "liking")]
    is_portuguese = {"pt"} in languages and {"en"} not in languages
    resolved = list(tokens)
    for at, token in enumerate(tokens[:-1]):
        if token.keys == ("no",) and at and is_portuguese:
            resolved[at] = Token(token.keys, Meaning("in"))
        if token.keys == ("i",) and tokens[at + 1].role == "term" and "it" in tokens[at + 1].meaning.languages:
            resolved[at] = Token(token.keys, Meaning("plain"))
    return resolved


def _by_their_neighbours(tokens: list[Token]) -> list[Token]:
    """Settles the role of each word that has several."""
    resolved = list(tokens)
    roles = [*(token.role for token in tokens), ""]
    for at, token in enumerate(tokens):
        if token.role == "praise":  # "tea is fine", but "fine wine"
            role = "plain" if roles[at + 1] in ("term", "thing", "quality", "unknown") else "liking"
        elif token.role == "only":  # "no wine just tea", but "I just sit"
            role = "liking" if roles[at - 1] in ("", "term", "thing") else "plain"
        elif token.role == "doing":  # "I make candles", but "candles make me sneeze"
            role = "habit" if roles[at - 1] == "subject" else "plain"
        elif _means_liking(token, roles[at - 1], roles[at + 1]):
            role = "liking"
        elif _turns_down(token, roles[max(at - 9, 0) : at], roles[at + 1]):
            role = "doubt"
        else:
            continue
        resolved[at] = Token(token.keys, Meaning(role))
    return resolved


def _means_liking(token: Token, before: str, following: str) -> bool:
    """As in "tea and like a walk", "football mad" and "chess is in"."""
    is_last_in = (token.keys, before, following) == (("in",), "is", "")
    return is_last_in or (token.keys, before) in ((("like", "a"), "and"), (("mad",), "term"))


def _turns_down(token: Token, before: list[str], following: str) -> bool:
    """Whether a word that is harmless elsewhere may turn something down between these neighbours."""
    return (
        (token.keys == ("too",) and following != "")  # "too bitter"
        or (token.role == "in" and before[-1:] == ["quality"])  # "easy on the wine"
        or (token.keys == ("to",) and before[-1:] == ["liking"] and following == "unknown")  # "happy to sidestep wine"
        or (token.keys == ("me",) and before[-2:] == ["term", "thing"])  # "coffee wires me"
        or (token.keys == ("from",) and not {"term", "thing"} & {*before})  # "time off from running"
        or (token.keys[0] in _SAID_OF_OTHERS and before[-1:] == ["thing"])  # "the team loves golf"
    )
