"""Tells whether one clause is understood as a wish, by the roles of its words in data/grammar.toml.

It is understood if it says outright that the person likes or does something, or if each of its words is harmless where
it stands. A word that we lack therefore costs a match, and does not give wine to a teetotaller.
"""

from mcp_jobs.giftgenius.clauses import CONTENT, LIKINGS, NEGATIONS, Clause, Gap, Stance

_LONGEST_CLAUSE = 100  # words, so that a huge answer takes linear time


def own_stance(clause: Clause, previous: Clause | None, following: Clause | None) -> Stance:
    if (at := clause.first(NEGATIONS)) is not None:
        start = Clause(clause.item, clause.gap, clause.tokens[:at])
        return Stance.UNCLEAR if start.topics and start.has(*LIKINGS) else Stance.REFUSED
    if previous and _is_reservation(clause, previous):
        return Stance.UNCLEAR
    is_answered = following and following.gap is Gap.QUESTION and following.topics  # "Wine? I prefer tea"
    if is_answered and clause.topics and not clause.says("maybe", "perhaps", "probably"):
        return Stance.UNCLEAR
    says_little = not clause.has(*LIKINGS, *CONTENT, "quality")
    if says_little and (clause.is_question or clause.gap in (Gap.COLON, Gap.QUESTION)):  # "Golf? Please."
        return Stance.UNCLEAR
    if clause.gap is Gap.OPEN and clause.is_item and clause.is_diet:  # "Beer (gluten!)"
        return Stance.UNCLEAR
    return Stance.WANTED if is_understood(clause) else Stance.UNCLEAR


def is_understood(clause: Clause, *, strictly: bool = False) -> bool:
    """Whether each word is known to be harmless where it stands."""
    roles = [role for role in clause.roles if role not in ("plain", "quality", "habit")]
    if len(roles) > _LONGEST_CLAUSE or roles.count("unknown") > (5 if clause.is_outright else 2) or clause.compares:
        return False
    liked, outright = clause.has(*LIKINGS), clause.is_outright and not strictly
    if not liked and clause.acts_on_writer:
        return False
    for at, role in enumerate(roles):
        before, after = roles[:at], roles[at + 1 :]
        if outright and _is_passing(role, before, after, clause):
            continue
        if role in ("doubt", "complaint", "hedge", "opt_out") or (
            role == "but" and not (liked or after or clause.is_pastime)
        ):
            return False
        if role == "is" and not liked and (clause.roles[-1] != "term" or "term" in before):  # "wine is expensive"
            return False
        if role == "have" and not (clause.names_pet or after[:1] == ["liking"]):
            return False  # "I have two dogs" is a wish, and "I have ten mugs" is not
        if role == "with" and not (liked or {*before} & {*CONTENT}) and "term" in after:  # "through with golf"
            return False
        if role == "like" and "term" in before and before[-1] != "term":  # "beer smells like bread"
            return False
        beside_self = (
            "with" in before or before[-2:] == ["term", "and"] or (outright and before[:2] == ["subject", "term"])
        )
        if role == "person" and not (beside_self and {*after}.isdisjoint([*LIKINGS, "is"])):
            return False  # "my wife loves golf"
        if role == "unknown" and (strictly or not _is_name(before, after, clause)):
            return False
    return True


def _is_passing(role: str, before: list[str], after: list[str], clause: Clause) -> bool:
    """Whether a word can be passed over in an outright wish, as "rec" can in "I play volleyball in a rec league"."""
    if role != "unknown":
        return role in ("hedge", "is", "have", "with")
    if before[-1:] in (["is"], ["have"]) or before[-2:] == ["and", "term"]:  # "I love tea and golf irks me"
        return "term" in after or "liking" in after
    # Before alcohol, food, an animal or a scent, it may be the verb that refuses them: "I'd love to dodge the wine".
    return clause.is_pastime or "term" not in after


def _is_name(before: list[str], after: list[str], clause: Clause) -> bool:
    """Whether an unknown word stands where it can only name something: "hiking in snowdonia", "I love assam tea"."""
    previous = next((role for role in reversed(before) if role not in ("unknown", "thing")), "")
    if after and (after[0] not in (*CONTENT, "and", "or") or (after[0] == "term" and before[-1:] == ["thing"])):
        return False
    if previous in ("liking", "like"):
        return "term" not in before  # "cats give me hives"
    if previous in ("in", "with"):
        return clause.is_pastime  # "cat lover with asthma"
    return previous in ("and", "or", "too") and (clause.is_pastime or clause.has(*LIKINGS))


def _is_reservation(clause: Clause, wish: Clause) -> bool:
    """After a wish, a "but" that adds no new one can only limit it: "I love books, but I choose my own"."""
    adds_wish = clause.has("liking") if clause.refers_back else not clause.interests <= wish.interests
    return (
        clause.is_retort
        and len(clause.roles) > 3
        and wish.stance is Stance.WANTED
        and bool(wish.interests)
        and not adds_wish
    )
