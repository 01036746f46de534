"""Tells what a person wants from what they turn down, by the roles in data/grammar.toml.

An answer is cut into clauses, and each is either wanted or refused as a whole. Where it could be read both ways it is
refused: a general gift is a smaller mistake than wine for someone who does not drink.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from mcp_jobs.giftgenius.lexicon import REFUSALS, Meaning, Token

_NEGATIONS = {"no", "not", "hate", "verdict", "nothing", "except"}
_CONTENT = {"term", "unknown", "drink"}
_LIKINGS = {"liking", "like"}


class Gap(Enum):
    """What stands before a clause."""

    WORD = auto()  # no punctuation, but a word that begins a statement
    COMMA = auto()
    SEMICOLON = auto()  # in a list that has no commas
    COLON = auto()  # or a dash, or a question mark
    OPEN = auto()  # a bracket
    CLOSE = auto()
    LINE = auto()
    STOP = auto()


@dataclass
class Clause:
    item: int  # which item of the person's list it is in
    gap: Gap
    tokens: list[Token] = field(default_factory=list)
    refused: bool = False
    continues: bool = False  # it is refused by a negation in an earlier clause
    excepted: bool = False  # it is wanted in spite of one: "no alcohol except wine"

    def first(self, roles: Iterable[str]) -> int | None:
        return next((at for at, token in enumerate(self.tokens) if token.role in roles), None)

    def has(self, *roles: str) -> bool:
        return self.first(roles) is not None

    @property
    def topics(self) -> list[str]:
        return [topic for token in self.tokens for topic in token.topics]


@dataclass
class _Reach:
    """A negation that may go on to cover the next clause."""

    negation: Token
    heading: bool  # as in "Dislikes:", which covers the lines below it
    remark: bool  # as in "no alcohol", which people drop into a list of hobbies
    bracketed: bool
    listing: bool = False  # it has already covered a second item


def judge(pieces: Iterable[Clause]) -> list[Clause]:
    """The clauses of an answer, each marked as refused or not. `pieces` is the answer as cut at its punctuation."""
    clauses = [clause for piece in pieces for clause in _statements(piece)]
    closed = _closed_lists(clauses)
    judged: list[Clause] = []
    reach: _Reach | None = None
    for place, clause in enumerate(clauses):
        at = clause.first(_NEGATIONS)
        if at is None:
            clause.refused = clause.continues = reach is not None and _covers(reach, clause, closed[place])
            if reach and clause.refused:
                reach.remark &= not _is_pastime(clause)
                reach.listing = True
            else:
                reach = None
        elif reach and _is_exception(clause):
            clause.excepted, reach = True, None
        else:
            heading = place + 1 < len(clauses) and clauses[place + 1].gap is Gap.COLON
            reach = _negate(clause, at, judged, heading)
        judged.append(clause)
    return judged


def _statements(piece: Clause) -> Iterator[Clause]:
    """Cuts where a new statement begins with no comma: "hate golf and love tennis"."""
    clause = Clause(piece.item, piece.gap)
    negated = named = False  # whether the clause has a negation, and a topic after it
    tokens = _with_praise_resolved(_without_portuguese_no(piece.tokens))
    for at, token in enumerate(tokens):
        following = tokens[at + 1].role if at + 1 < len(tokens) else ""
        begins = (
            token.role == "but"
            or (token.role == "except" and negated)
            or (token.role == "and" and following in {*_NEGATIONS, *_LIKINGS, "subject"})
            or (token.role == "liking" and named and tokens[at - 1].role != "or" and following in _CONTENT)
        )
        if begins and clause.tokens:
            yield clause
            clause, negated, named = Clause(piece.item, Gap.WORD), False, False
        clause.tokens.append(token)
        negated |= token.role in _NEGATIONS
        named |= negated and bool(token.topics)
    if clause.tokens:
        yield clause


def _without_portuguese_no(tokens: list[Token]) -> list[Token]:
    """In "corrida no parque", the word means "in the"."""
    languages = [token.meaning.languages for token in tokens if token.role in ("term", "liking")]
    if not any("pt" in some and "en" not in some for some in languages) or any(some == {"en"} for some in languages):
        return tokens
    return [token for at, token in enumerate(tokens) if token.keys != ("no",) or at in (0, len(tokens) - 1)]


def _with_praise_resolved(tokens: list[Token]) -> list[Token]:
    """There is a liking in "tea is fine", and none in "fine wine"."""
    resolved = list(tokens)
    for at, token in enumerate(tokens):
        if token.role == "praise":
            describes = any(following.role in _CONTENT for following in tokens[at + 1 : at + 2])
            resolved[at] = Token(token.keys, Meaning("plain" if describes else "liking"))
    return resolved


def _closed_lists(clauses: Sequence[Clause]) -> list[bool]:
    """For each clause, whether the plain list that it is in goes on to an "or", or to a thing such as socks."""
    closed, ahead = [], False
    for clause in reversed(clauses):
        ahead = ahead or clause.has("or") or _is_no_hobby(clause)
        ahead &= not clause.has(*_NEGATIONS, "liking", "but")
        closed.append(ahead)
        ahead &= clause.gap in (Gap.COMMA, Gap.SEMICOLON)
    return closed[::-1]


def _covers(reach: _Reach, clause: Clause, closed: bool) -> bool:
    """Whether a negation goes on to a clause that has none of its own."""
    first = clause.tokens[0]
    opener = clause.tokens[1] if first.role == "and" and len(clause.tokens) > 1 else first
    if clause.has("liking", "but") or (opener.role == "like" and not closed):
        return False
    if opener.role == "subject" and opener.meaning.languages & reach.negation.meaning.languages:
        return False
    if first.role == "or" or clause.has("too"):
        return True
    if clause.gap is Gap.STOP or (clause.gap is Gap.CLOSE and reach.bracketed):
        return False
    if reach.heading:
        return True
    if clause.gap is Gap.LINE:
        return _is_no_hobby(clause)
    if clause.gap is Gap.SEMICOLON and reach.negation.role == "no" and not (closed or reach.listing):
        return False
    return closed or not (reach.remark and _is_pastime(clause))


def _is_exception(clause: Clause) -> bool:
    """After a negation, "except wine" is one. "Anything but wine" is one only within the negation's own statement."""
    first = clause.tokens[0]
    if clause.gap is Gap.WORD:
        return first.role == "except"
    return first.role == "except" and clause.gap in (Gap.COMMA, Gap.OPEN) and first.keys[-1] not in ("but", "bar")


def _negate(clause: Clause, at: int, judged: list[Clause], before_colon: bool) -> _Reach | None:
    """Refuses what the negation at `at` is about. Any wanted start of the clause moves to `judged`."""
    negation = clause.tokens[at]
    before, after = (Clause(clause.item, clause.gap, part) for part in (clause.tokens[:at], clause.tokens[at + 1 :]))
    clause.refused = True
    if _looks_back(negation, before, after):
        if before.topics and before.has(*_LIKINGS):  # "love dogs with a cat allergy"
            _keep_start(clause, max(place for place, token in enumerate(before.tokens) if token.topics), judged)
        elif before.has("and", "or"):  # "wine, beer and gin are not for me"
            _refuse_list_before(clause, judged)
        return None
    if before.topics:
        _keep_start(clause, at, judged)
    bare = not after.has(*_CONTENT) and not before.has(*_CONTENT)
    if bare and not before_colon:
        if negation.role == "nothing":
            return None
        if judged and clause.gap is not Gap.LINE and (clause.gap is not Gap.STOP or len(clause.tokens) > 1):
            judged[-1].refused = True  # "Golf? No thanks"
            return None
    emphatic = negation.role in ("hate", "except") or after.has(*_LIKINGS)
    of_diet = after.has("drink") or (bool(after.topics) and all(map(_is_diet, after.topics)))
    return _Reach(
        negation,
        heading=bare and (before_colon or negation.role != "no"),
        remark=(of_diet or negation.role == "verdict") and not emphatic,
        bracketed=clause.gap is Gap.OPEN,
    )


def _looks_back(negation: Token, before: Clause, after: Clause) -> bool:
    """Whether the negation is about what came before it, as in "кофе не пью" or "golf is not my thing"."""
    if not before.topics:
        return negation.role != "except" and before.has("unknown") and not after.has(*_CONTENT)
    own = Clause(after.item, after.gap, after.tokens[: after.first(("and", "or"))])
    if own.topics or negation.role in ("except", "nothing"):
        return False
    if negation.role == "no":
        return not own.has(*_CONTENT)
    return negation.role == "verdict" or not (before.has(*_LIKINGS) and own.has(*_CONTENT))


def _keep_start(clause: Clause, end: int, judged: list[Clause]) -> None:
    start = Clause(clause.item, clause.gap, clause.tokens[:end])
    # In "no wine, beer not even cider", the start still belongs to the list before it.
    start.refused = bool(judged) and judged[-1].refused and clause.gap is Gap.COMMA and not start.has(*_LIKINGS, "but")
    start.refused &= all(map(_is_diet, start.topics))
    judged.append(start)
    clause.tokens = clause.tokens[end:]


def _refuse_list_before(clause: Clause, judged: list[Clause]) -> None:
    later = clause
    for earlier in reversed(judged):
        if later.gap is not Gap.COMMA or earlier.refused or earlier.has(*_LIKINGS):
            return
        if _is_pastime(earlier) and not _is_pastime(clause):
            return
        earlier.refused = later.continues = True
        later = earlier


def _is_diet(topic: str) -> bool:
    return bool(REFUSALS.get(topic, {}).get("diet"))


def _is_no_hobby(clause: Clause) -> bool:
    """Whether it names something that people list to refuse it, as they do socks or alcohol."""
    things = (thing for token in clause.tokens for thing in token.meaning.things)
    return any(thing == "alcohol" or not (_is_diet(thing) or REFUSALS[thing].get("loose")) for thing in things)


def _is_pastime(clause: Clause) -> bool:
    """Whether it names something to do, as against something that one may be given or be allergic to."""
    return any(
        not _is_diet(interest) and interest not in ("cats", "dogs", "horses", "self-care")
        for token in clause.tokens
        if not any(map(_is_diet, token.meaning.things))
        for interest in token.meaning.interests
    )
