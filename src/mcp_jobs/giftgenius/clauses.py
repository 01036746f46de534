"""Cuts an answer into clauses: at its punctuation, and where a new statement begins without any."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from itertools import pairwise

from mcp_jobs.giftgenius.lexicon import REFUSALS, Meaning, Token

NEGATIONS = ("no", "not", "hate", "verdict", "nothing", "except", "cross")
LIKINGS = ("liking", "like", "tick")
CONTENT = ("term", "thing", "unknown")
_REASONS = (("so",), ("because",), ("since",), ("as",))
_EASYGOING = ("anything", "whatever", "surprise", "mind", "easy", "fussy", "picky")
_BLANKS = ("n a", "no idea", "not sure", "nothing in particular", "nothing comes to mind", "cant think of anything")
_GEAR = ("gear", "kit", "equipment", "accessories", "supplies", "merch")  # of whatever was named before
PETS = {"cats", "dogs", "horses"}

# Not in "w/o", "n/a", "e.g.", "i.e.", "esp.", a mark such as "0/10", or the "/s" of sarcasm.
BETWEEN_ITEMS = re.compile(r"([,;|\n\f•·、]|(?<!\b[wWnN])(?<!\d)/(?!s\b)|(?<!\.[gGeE])(?<!\besp)[.!]\s)")
_WITHIN_ITEM = re.compile(r"(:(?!-?[()])|\?|(?<!:)(?<!:-)[()]|\s[-–]\s|—|=|->|→)")


class Gap(Enum):
    """What stands before a clause."""

    WORD = auto()  # no punctuation, but a word that begins a statement
    COMMA = auto()
    SEMICOLON = auto()  # in a list that has no commas
    COLON = auto()
    DASH = auto()
    QUESTION = auto()
    OPEN = auto()  # a bracket
    CLOSE = auto()
    LINE = auto()
    STOP = auto()


_GAPS = {",": Gap.COMMA, "/": Gap.COMMA, "、": Gap.COMMA, "(": Gap.OPEN, ")": Gap.CLOSE, ".": Gap.STOP, "!": Gap.STOP}
_GAPS |= {":": Gap.COLON, "?": Gap.QUESTION} | dict.fromkeys(["-", "–", "—", "=", "->", "→"], Gap.DASH)


class Stance(IntEnum):
    """In order of caution: of two stances that apply to a clause, the greater one holds."""

    WANTED = auto()
    UNCLEAR = auto()
    REFUSED = auto()


@dataclass
class Clause:
    item: int  # which item of the person's list it is in
    gap: Gap
    tokens: list[Token]
    stance: Stance = Stance.UNCLEAR
    is_heading: bool = False
    is_question: bool = False
    continues: bool = False  # it goes on with a list that is no wish
    excepted: bool = False  # it is wanted in spite of a negation: "no alcohol except wine"
    roles: list[str] = field(init=False)
    topics: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.roles = [token.role for token in self.tokens]
        self._role_set = set(self.roles)
        self.topics = [topic for token in self.tokens for topic in token.topics]

    @property
    def interests(self) -> set[str]:
        return {interest for token in self.tokens for interest in token.meaning.interests}

    def first(self, roles: Sequence[str]) -> int | None:
        return next(at for at, role in enumerate(self.roles) if role in roles) if self.has(*roles) else None

    def has(self, *roles: str) -> bool:
        return not self._role_set.isdisjoint(roles)

    def says(self, *words: str) -> bool:
        return any(key in words for token in self.tokens for key in token.keys)

    def includes(self, other: "Clause") -> bool:
        """Whether it names the whole of which the other names a part, as "sports" is to "golf"."""
        wholes = (REFUSALS[thing] for token in self.tokens for thing in token.meaning.things)
        return any(topic in whole.get("interests", ()) for whole in wholes for topic in other.topics)

    def contradicts(self, wish: "Clause") -> bool:
        """Whether it is enough to take back an outright wish, as "not really" is and "greetings from Oslo" is not."""
        if self.has(*NEGATIONS) and not (self.has("verdict", "hate") or self.is_retort):
            return self.refers_back or not (wish.is_pastime and sum(role in CONTENT for role in self.roles) > 1)
        retorts = self.refers_back or self.has("but") or (self.has("doubt") and len(self.roles) < 5)
        return self.objects or (retorts and not self.is_small_talk)

    @property
    def is_item(self) -> bool:
        """Whether it is a few nouns, as an item of a list is, and not a sentence."""
        if not self._role_set <= {*CONTENT, "person", "and", "quality", "too", "plain", "habit", "in"}:
            return False
        # Beside small words, an unknown word may be a verb: "golf bores me", "pas de golf".
        if self.has("plain", "habit", "in"):
            return not self.topics and self.roles.count("unknown") <= 1 and ("me",) not in (t.keys for t in self.tokens)
        return self.roles.count("unknown") <= 2

    @property
    def is_outright(self) -> bool:
        """Whether it says that the person likes or does something: "I love…", "I swim…", "… every Sunday"."""
        said = [role for role in self.roles if role != "plain"]
        does = said[:2] == ["subject", "term"] or (self.has("habit") and self.is_pastime)
        return does or self.has("liking", "tick") or said[:1] == ["like"] or said[:2] == ["subject", "like"]

    @property
    def acts_on_writer(self) -> bool:
        """Whether a topic does something to "me", as in "cats drive me mad". Its verb may be a hobby's word too."""
        at = self.first(("term",))
        after = [token.keys for token in self.tokens[at:]] if at is not None else []
        return any(keys == ("me",) and before not in (("for",), ("with",)) for before, keys in pairwise(after))

    @property
    def is_small_talk(self) -> bool:
        """Whether it is a sentence about something else, with no complaint in it: "we moved here in May"."""
        is_calm = self.names_nothing and not (self.objects or self.has("doubt") or self.is_retort or self.is_question)
        return is_calm and self.strange_words * 3 <= len(self.roles)

    @property
    def is_blank(self) -> bool:
        """Whether it only says that there is nothing to say: "none", "n/a"."""
        return self.roles == ["nothing"] or " ".join(key for token in self.tokens for key in token.keys) in _BLANKS

    @property
    def is_retort(self) -> bool:
        """Whether it is set against what came before: "but I choose my own", and not "but anything is fine"."""
        is_easygoing = self.says(*_EASYGOING) and not (self.objects or self.has("doubt"))
        return len(self.roles) > 1 and (self.roles[0] == "but" or self.says("though")) and not is_easygoing

    @property
    def has_no_objection(self) -> bool:
        """Whether one negation cancels another, as in "nothing to avoid" and "no dietary requirements"."""
        negations = [role for role in self.roles if role in NEGATIONS]
        cancels = negations in (["nothing", "hate"], ["nothing", "verdict"], ["no", "hate"])
        return cancels and self.names_nothing and not (self.has("unknown", "quality", "it") or self.says("more"))

    @property
    def objects(self) -> bool:
        return self.has(*NEGATIONS, "complaint", "opt_out")

    @property
    def strange_words(self) -> int:
        """How many of its words could mean anything: foreign, rare or negative ones."""
        return sum(token.role == "unknown" and not token.meaning.neutral for token in self.tokens)

    @property
    def has_unread_word(self) -> bool:
        """Whether a word may name a gift that we do not know by that name: "no blankies", "nothing fluffy"."""
        if self.is_heading and not self.refuses_object:  # "Items to avoid:" leaves the naming to its list
            return False
        said = ["", *(role for role in self.roles if role != "plain"), ""]
        for before, role, after in zip(said, said[1:], said[2:], strict=False):
            # Beside a known topic, most words only explain it: "camping is my idea of torment".
            listed = before in (*NEGATIONS, "and", "or") or after in ("and", "or") or (before == "term" and not after)
            is_unread = role in ("unknown", "thing") or (role == "quality" and after not in CONTENT)
            if is_unread and (self.names_nothing or (listed and after != "term")):
                return True
        return False

    @property
    def names_nothing(self) -> bool:
        return not (self.topics or self.has("drink") or any(token.meaning.rules_out for token in self.tokens))

    @property
    def names_any_gift(self) -> bool:
        """Whether it speaks of gifts as such, and not of one kind, as "gag gifts" does."""
        kinds = (*CONTENT, "quality", "complaint")
        return any(role == "gift" and before not in kinds for before, role in pairwise(["", *self.roles]))

    @property
    def names_pet(self) -> bool:
        return bool(self.topics) and PETS.issuperset(self.topics)

    @property
    def begins_with_topic(self) -> bool:
        first = next((token for token in self.tokens if token.role not in ("and", "quality", "plain")), None)
        return first is not None and first.role in CONTENT

    @property
    def refers_back(self) -> bool:
        """Whether it says "it" or "them" before it names anything itself."""
        at = self.first(("it", "term"))
        return at is not None and self.roles[at] == "it"

    @property
    def refuses_object(self) -> bool:
        """Whether its negation has an object of its own, as "no umbrellas" has and "no way" has not."""
        at = self.first(NEGATIONS)
        return at is not None and _is_object(self.tokens[at + 1 :])

    @property
    def refuses_subject(self) -> bool:
        """Whether its negation is about what stands before it, as in "golf is not my thing"."""
        at = self.first(NEGATIONS)
        return at is not None and "term" not in self.roles[at:] and bool({*self.roles[:at]} & {*CONTENT})

    @property
    def compares(self) -> bool:
        """As in "I prefer tea to coffee"."""
        said = ["topic" if token.topics else token.keys[0] for token in self.tokens]
        return bool(re.search(r"\b(prefer\w*|from) .*topic .*\bto .*topic", " ".join(said[:50])))

    @property
    def is_diet(self) -> bool:
        """Whether it names a whole kind of food or drink, such as alcohol, and not wine."""
        named = [token.meaning.things for token in self.tokens if token.topics]
        return all(things and all(map(_is_diet, things)) for things in named) if named else self.has("drink")

    @property
    def is_no_hobby(self) -> bool:
        """Whether it names something that people list to refuse it, as they do socks or alcohol."""
        things = (thing for token in self.tokens for thing in token.meaning.things)
        return any(thing == "alcohol" or not (_is_diet(thing) or REFUSALS[thing].get("loose")) for thing in things)

    @property
    def is_pastime(self) -> bool:
        """Whether it names something to do, as against something that one may be allergic to."""
        meanings = (token.meaning for token in self.tokens if not any(map(_is_diet, token.meaning.things)))
        return any(not may_harm(interest) for meaning in meanings for interest in meaning.interests)


def may_harm(topic: str) -> bool:
    """Whether it is alcohol, food, an animal or a scent."""
    return _is_diet(topic) or topic in PETS or topic == "self-care"


def _is_diet(topic: str) -> bool:
    return bool(REFUSALS.get(topic, {}).get("diet"))


def cut(parts: list[str], scan: Callable[[str], list[Token]]) -> list[Clause]:
    """`parts` has the items of an answer, and between them their separators."""
    semicolon = Gap.LINE if "," in parts else Gap.SEMICOLON
    gap: Gap | None = Gap.LINE
    clauses: list[Clause] = []
    for item, part in enumerate(parts):
        for place, text in enumerate([part] if item % 2 else _WITHIN_ITEM.split(part)):
            if item % 2 or place % 2:
                mark = semicolon if text in ";|" else _GAPS.get(text.strip(), Gap.LINE)
                # Of several marks in a row the first counts, as with a comma at the end of a line.
                ends = mark is Gap.STOP and gap not in (Gap.QUESTION, Gap.COLON)
                if mark is Gap.QUESTION and clauses:
                    clauses[-1].is_question = True
                if gap is None and text in ":=":
                    clauses[-1:] = _with_label_apart(clauses[-1])
                gap = mark if gap is None or ends or mark is Gap.COLON else gap
            elif tokens := scan(text):
                if gap in (Gap.STOP, Gap.LINE) and tokens[0].keys == ("otherwise",):  # it only changes the subject
                    tokens = [Token(tokens[0].keys, Meaning("plain")), *tokens[1:]]
                for statement in _statements(tokens):
                    clauses.append(Clause(item, gap or Gap.WORD, statement))
                    gap = None
    return clauses


def _with_label_apart(clause: Clause) -> list[Clause]:
    """In "Likes: dogs Dislikes: cats", nothing stands between the end of one list and the label of the next."""
    if clause.roles[-1] not in ("hate", "liking") or clause.roles[-2:-1] not in (["term"], ["thing"], ["unknown"]):
        return [clause]
    if clause.gap not in (Gap.COMMA, Gap.COLON, Gap.DASH):
        return [clause]  # the whole is the label, as "Food allergies:" is
    return [Clause(clause.item, clause.gap, clause.tokens[:-1]), Clause(clause.item, Gap.LINE, clause.tokens[-1:])]


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cuts "hate golf and love tennis" in two, and "wine ❌ tea ✅"."""
    roles = [token.role for token in tokens] + [""]
    signs = ("tick", "cross")
    start, negated, named, refused = 0, False, False, False
    for at, token in enumerate(tokens):
        role, previous, following = roles[at], roles[at - 1], roles[at + 1]
        if roles[0] in signs or roles[-2] in signs:  # each sign stands before its subject, or else after it
            begins = role in signs and named if roles[0] in signs else previous in signs and role not in signs
        else:
            begins = False
        begins |= (
            (role == "but" and following != "")
            or (role == "except" and negated)
            or (role == "and" and following in (*NEGATIONS, "liking", "like", "subject", "have"))
            or (role == "subject" and tokens[at - 1].keys == ("doubtsign",))
            or (token.keys in _REASONS and named and following in (*NEGATIONS, "subject"))
            or (role == "liking" and refused and previous != "or" and following in CONTENT)
            or (
                role in ("no", "not", "hate", "except", "nothing")
                and named
                and previous in CONTENT
                and roles[-2] != "liking"  # "coffee no tea yes"
                and _is_object(tokens[at + 1 : at + 5])
            )
        )
        if begins and at > start:
            yield tokens[start:at]
            start, negated, named, refused = at, False, False, False
        negated |= role in NEGATIONS
        named |= bool(token.topics)
        refused |= negated and bool(token.topics)
    yield tokens[start:]


def _is_object(tokens: Iterable[Token]) -> bool:
    first = next((token for token in tokens if token.keys not in (("any",), ("too",), ("more",))), None)
    if first and first.role == "unknown":  # a plural, as in "no blankies", and not "no chance"
        return first.keys[0].endswith("s")
    return first is not None and first.role in ("term", "thing", "quality") and first.keys[0] not in _GEAR
