"""Understands what people write about their interests: what they like, and what they turn down.

Items are split at `,` `;` `/` `|` and line breaks. Case, accents, plurals and Russian case endings do not matter. A
word inside another phrase does not count: "table tennis" is not tennis. An interest of the catalogue that the
vocabulary lacks is matched by its own name.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest

from pydantic import BaseModel

from mcp_jobs.giftgenius.clauses import BETWEEN_ITEMS, CONTENT, NEGATIONS, Clause, Stance, cut, may_harm
from mcp_jobs.giftgenius.lexicon import REFUSALS, Lexicon
from mcp_jobs.giftgenius.signs import with_blank_spelled, without_minus_list
from mcp_jobs.giftgenius.stance import judge, wants_no_gift
from mcp_jobs.giftgenius.text import tidy

BETWEEN_ANSWERS = "\f"  # joins the cells of several columns, so that a negation in one does not reach the next

# Ways to decline that count only in an answer that has no wish, and for the second, that names nothing at all.
_GIVES_AWAY = re.compile(
    r"\b(donat\w+ (\w+ ){0,3}(to|instead)|to (a )?(charit\w+|good cause)|my share|spen[dt] on me|nothing at all$"
    r"|(give|put|spend|save|keep|use) (mine|(the|your|my) (money|budget))|opt\w* (\w+ )?out"
    r"|in my name|(to|towards) (a |the )?(\w+ )?food ?bank|instead of (a gift|a present|\w+ me (some|any)thing))\b"
)
_BOWS_OUT = re.compile(
    r"\b(no thanks?|(rather|prefer) not(?! (to )?say)|pass|declin\w+|abstain\w*|skip|omit\w*|exclud\w+|(go|do) without"
    r"|(dont|cant|cannot|not) (\w+ )?(bother|celebrate|include|accept|want|need|send|buy)(?! much)"
    r"|(me|name|sit\w*|bow\w*) (\w+ ){0,2}(out|off)|nothing (\w+ ){0,2}(please|thanks?|year|needed)|not for me"
    r"|no need(?! to spend)|donat\w+|(everything|all) i need|someone (else|who)|all set|not interested$"
    r"|(have|get|receive|prefer|for) nothing|money on me|is (enough|plenty))\b"
)


class Taste(BaseModel):
    """One item of a person's list, in their words, and the vocabulary's names for what it says."""

    phrase: str
    likes: list[str]
    dislikes: list[str]  # interests, and entries of data/refusals.toml
    avoids: list[str] = []  # words that a gift's name must not have
    narrows: list[str] = []  # interests of which it turns down a part, as "no matcha" does of tea
    wary: bool = False  # it turns something down, or has words that may, so gifts hold only what was asked for
    unsure: bool = False  # it may turn down something that we cannot identify, as "no blankies" does
    unclear: bool = False  # it was not understood, and someone should look at it
    declines: bool = False  # it asks for no gift at all


def split_phrases(text: str) -> list[str]:
    """The items of a list, in lower case, each once."""
    items = BETWEEN_ITEMS.split(unicodedata.normalize("NFKC", text))[::2]
    return list(dict.fromkeys(filter(None, map(_as_phrase, items))))


class Vocabulary:
    def __init__(self, tags: Iterable[str] = ()) -> None:
        self.lexicon = Lexicon(tags)
        self._scan = lru_cache(maxsize=50_000)(self.lexicon.scan)  # people repeat each other

    def clauses_in(self, answer: str) -> list[Clause]:
        """The clauses of one answer, or of a column's header, each with its stance."""
        text = without_minus_list(with_blank_spelled(unicodedata.normalize("NFKC", answer)))
        clauses = cut(BETWEEN_ITEMS.split(text), self._scan)
        judge(clauses)
        return clauses

    def tastes_in(self, text: str) -> list[Taste]:
        """A taste for each item. A negation and the list that it covers are one item."""
        tastes: dict[str, Taste] = {}
        for answer in text.split(BETWEEN_ANSWERS):
            self._add_tastes(answer, tastes)
        for taste in tastes.values():
            taste.likes = list(dict.fromkeys(taste.likes))
        return list(tastes.values())

    def refusal_of(self, text: str) -> Taste:
        """Turns down all that the text names, as the answer to "Is there anything you would not want?" does."""
        clauses = self.clauses_in(text)
        # Here, neither "nothing, thanks" nor "gifts that gather dust" declines every gift.
        hints = not any(clause.has(*CONTENT, "complaint", "doubt") for clause in clauses) and _hints_at_declining(
            clauses
        )
        declines = any(clause.has("gift") for clause in clauses) and (hints or _declines(clauses))
        taste = Taste(phrase="", likes=[], dislikes=[], declines=declines)
        for clause in clauses:
            clause.stance = Stance.REFUSED
            _add(taste, clause, set(), set())
        return taste

    def _add_tastes(self, answer: str, tastes: dict[str, Taste]) -> None:
        parts = BETWEEN_ITEMS.split(unicodedata.normalize("NFKC", answer))
        clauses = self.clauses_in(answer)
        wanted = {interest for clause in clauses if clause.stance is Stance.WANTED for interest in _likes(clause)}
        excepted = {interest for clause in clauses if clause.excepted for interest in _likes(clause)}
        # "Nothing, thanks" is one phrase, though it has a comma.
        opts_out = not wanted and [token.role for token in self._scan(answer)] == ["opt_out"]
        declines = opts_out or _declines(clauses)
        hints = not declines and _hints_at_declining(clauses)

        by_item: dict[int, list[Clause]] = {item: [] for item in range(0, len(parts), 2)}
        for clause in clauses:
            by_item[clause.item].append(clause)
        groups: list[list[int]] = []
        for item, own in by_item.items():
            if groups and own and own[0].continues:
                groups[-1].append(item)
            else:
                groups.append([item])

        for group in groups:
            if phrase := ", ".join(filter(None, (_as_phrase(parts[item]) for item in group))):
                taste = tastes.setdefault(phrase, Taste(phrase=phrase, likes=[], dislikes=[]))
                taste.declines |= declines or hints
                taste.unclear |= hints
                for clause in (clause for item in group for clause in by_item[item]):
                    _add(taste, clause, wanted, excepted)


def _declines(clauses: list[Clause]) -> bool:
    """Where a list follows, as in "Do not get me gifts like: wine", only that list is turned down."""
    for clause, after in zip_longest(clauses, clauses[1:]):
        has_list = after and after.topics and (clause.is_heading or after.continues or after.excepted)
        if wants_no_gift(clause) and not has_list:
            return True
    return False


def _hints_at_declining(clauses: list[Clause]) -> bool:
    wishes = (clause for clause in clauses if clause.stance is Stance.WANTED and clause.topics)
    if any(wish.is_item or wish.is_outright for wish in wishes):  # "I like chess, but please donate my share"
        return any(_GIVES_AWAY.search(_said([clause])) for clause in clauses if clause.names_nothing)
    said = _said(clauses)
    if not all(clause.names_nothing for clause in clauses):
        return bool(_GIVES_AWAY.search(said))
    # With nothing named, a complaint can only be about the gift itself: "Presents embarrass me".
    complains = any(clause.has(*NEGATIONS, "doubt", "complaint") for clause in clauses)
    of_gifts = any(clause.names_any_gift and (clause.objects or not clause.is_outright) for clause in clauses)
    if any(clause.refuses_object for clause in clauses):  # "no gag gifts, any other gift is fine"
        return False
    return (complains and of_gifts) or bool(_GIVES_AWAY.search(said) or _BOWS_OUT.search(said))


def _said(clauses: list[Clause]) -> str:
    """Their words, with each plain phrase such as "nothing in particular" joined up so that no pattern fits it."""
    tokens = (token for clause in clauses for token in clause.tokens)
    return " ".join(("_" if token.role == "plain" else " ").join(token.keys) for token in tokens)


def _as_phrase(item: str) -> str:
    return tidy(item).lower().strip(" .!*-–\"'[]")


def _add(taste: Taste, clause: Clause, wanted: set[str], excepted: set[str]) -> None:
    things = [thing for token in clause.tokens for thing in token.meaning.rules_out]
    interests: list[str] = []
    # A diet or a condition can hide in any word that names no topic: "GF", "eat XF", "decaf only".
    unread = clause.has("unknown", "thing") or (clause.has("quality") and not clause.topics)
    taste.wary |= unread or bool(things) or clause.stance is not Stance.WANTED
    if clause.stance is Stance.WANTED:
        taste.likes += _likes(clause)
        # No gift is chosen for "more mugs", so it costs nothing to read it as the complaint that it may be.
        if not (taste.likes or clause.is_item or (clause.has("liking", "like") and not clause.has("hedge"))):
            things += [thing for token in clause.tokens for thing in token.meaning.things if not may_harm(thing)]
    else:
        taste.unsure |= clause.has_unread_word
        taste.unclear |= clause.has_unread_word and clause.stance is Stance.REFUSED
        if clause.has("complaint") and clause.names_nothing:  # "I carry an EpiPen" does not say what for
            things += ["nuts", "scents"]
        things += ["alcohol"] * _means_alcohol(clause)
        for token in clause.tokens:
            things += token.meaning.things
            if token.role in ("unknown", "thing") or (token.meaning.variety and wanted >= {*token.meaning.interests}):
                taste.avoids += token.keys
                taste.narrows += token.meaning.interests
            else:
                interests += token.meaning.interests
    if clause.stance is Stance.UNCLEAR:
        # A plain wish elsewhere in the answer still stands, unless the gift could do harm or this clause objects.
        takes_back = clause.objects or clause.has("but")
        interests = [name for name in interests if may_harm(name) or name not in wanted or takes_back]
        taste.unclear |= bool(clause.topics) or not clause.is_item
    for entry in (REFUSALS[thing] for thing in things):
        interests += [name for name in entry.get("interests", ()) if not (entry.get("loose") and name in wanted)]
    taste.dislikes += [name for name in dict.fromkeys(interests + things) if name not in excepted]
    taste.unclear |= not wanted.isdisjoint(taste.dislikes)  # the refusal wins, but someone should see both


def _likes(clause: Clause) -> Iterator[str]:
    for at, token in enumerate(clause.tokens):
        before, after = clause.tokens[max(at - 1, 0) : at], clause.tokens[at + 1 : at + 2]
        in_phrase = any(other.role in ("unknown", "thing") for other in before + after)
        in_phrase |= any(other.topics or other.role == "quality" or other.keys == ("of",) for other in after)
        if not (token.meaning.vague and in_phrase):
            yield from token.meaning.interests


def _means_alcohol(clause: Clause) -> bool:
    """As in "I don't drink" and "I don't drink or like coffee", but not in "I don't drink coffee"."""
    at = clause.first(["drink"])
    if at is None:
        return False
    return not clause.topics or any(token.role in ("and", "or") for token in clause.tokens[at + 1 : at + 2])
