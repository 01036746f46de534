"""Tells what a person wants, by how the clauses of their answer bear on each other.

A clause is a wish only if it is understood as one, and so are its heading, the start of its list and any remark on it.
All else is refused or unclear.
"""

from collections.abc import Iterable, Iterator, Sequence

from mcp_jobs.giftgenius.clauses import CONTENT, LIKINGS, NEGATIONS, Clause, Gap, Stance
from mcp_jobs.giftgenius.understanding import is_understood, own_stance

_IN_LIST = (Gap.COMMA, Gap.SEMICOLON, Gap.WORD)
_ANSWERING = (Gap.COLON, Gap.DASH, Gap.QUESTION)
_REACH = 100  # how many clauses back a remark can reach, so that a huge answer takes linear time


def judge(clauses: Sequence[Clause]) -> None:
    """Gives each clause of one answer its stance."""
    heading = Stance.WANTED
    lead: Clause | None = None  # the clause that began the current list, as "no wine" does in "no wine, beer or gin"
    outside = lead  # the lead to go back to after a bracket
    for place, (clause, closed) in enumerate(zip(clauses, _closed_lists(clauses), strict=True)):
        following = clauses[place + 1] if place + 1 < len(clauses) else None
        outside = lead if clause.gap is Gap.OPEN else outside
        lead = outside if clause.gap is Gap.CLOSE else lead
        if clause.has_no_objection:
            clause.stance = Stance.WANTED
            continue
        clause.stance = own = own_stance(clause, clauses[place - 1] if place else None, following)
        refusing = lead is not None and lead.stance is Stance.REFUSED
        if own is not Stance.WANTED and _is_remark(clause, clauses[place - 1], following):
            _doubt(clause, reversed(clauses[max(place - _REACH, 0) : place]))

        if following and _is_heading(clause, following, first=place == 0):
            if not is_understood(clause, strictly=True):
                clause.stance = max(own, Stance.UNCLEAR)
            elif not clause.has(*LIKINGS, *CONTENT, "habit"):  # "About me:" and "Also:" change nothing
                clause.stance = max(own, heading, lead.stance if lead and clause.gap is not Gap.STOP else own)
            heading, lead, clause.is_heading = clause.stance, None, True
        elif clause.roles == ["but"]:  # "Love golf, though, and chess"
            continue
        elif clause.is_blank:  # "Allergies: none"
            heading, lead = Stance.WANTED, None
        elif refusing and _is_exception(clause):
            clause.stance, clause.excepted, lead = Stance.WANTED, True, None
        elif own is Stance.REFUSED or (own is Stance.UNCLEAR and not (clause.is_item or clause.is_small_talk)):
            clause.stance, lead = max(own, heading), clause
        elif own is Stance.WANTED and _is_statement(clause, lead, heading):
            lead = clause
        elif clause.roles[0] == "but" and not refusing:  # "most things but wine"
            clause.stance, lead = Stance.UNCLEAR, clause
        elif lead and _covers(lead, clause, closed=closed, alone=not following and clauses[place - 1] is lead):
            clause.stance, clause.continues = max(own, lead.stance), lead.stance is not Stance.WANTED
        else:
            clause.stance, lead = max(own, heading), None


def wants_no_gift(clause: Clause) -> bool:
    """As in "I do not want a gift", but not in "no gag gifts" or "Gifts that I do not want:"."""
    after = clause.roles[clause.first(NEGATIONS) :] if clause.has(*NEGATIONS) else []
    return clause.has("opt_out") or ("gift" in after and not clause.has(*CONTENT, "quality", "except", "drink"))


def _is_statement(clause: Clause, lead: Clause | None, heading: Stance) -> bool:
    """Whether it says by itself that it is a wish, whatever came before it."""
    if heading is Stance.REFUSED and clause.gap is not Gap.STOP:  # not "Avoid: dog lover gifts"
        return clause.has("tick") or (clause.has("subject", "is") and clause.has(*LIKINGS))
    if clause.roles[0] == "like":  # "hate golf, like chess", but not "no sports, like golf"
        return not (lead and any(token.meaning.things for token in lead.tokens))
    praised = clause.has("liking") and (not clause.begins_with_topic or clause.roles[-1] == "liking")
    of_self = clause.has("subject") and not clause.has("too")
    if heading is Stance.UNCLEAR and clause.gap not in (Gap.STOP, Gap.LINE):
        return clause.has("tick") or (clause.has("subject", "is") and clause.is_outright)
    return clause.roles[0] != "or" and (praised or of_self or clause.has("tick"))


def _is_heading(clause: Clause, following: Clause, *, first: bool) -> bool:
    if clause.gap in _ANSWERING and following.gap is not Gap.COLON:  # an answer, as in "Golf - no - chess"
        return False
    if following.gap is Gap.COLON or clause.names_nothing:
        on_own_line = clause.gap is following.gap is Gap.LINE and not clause.has("thing", "term")
        own_sentence = clause.says("hobbies") or (clause.has("subject") and not clause.has("hate", *LIKINGS))
        opens = first and _is_bare_negation(clause) and not own_sentence  # "Please avoid. Wine", not "I don't drive"
        return following.gap in _ANSWERING or on_own_line or opens
    return False


def _is_bare_negation(clause: Clause) -> bool:
    return clause.has(*NEGATIONS) and not clause.has(*CONTENT, "quality", "gift", "nothing")


def _is_exception(clause: Clause) -> bool:
    """After a negation, "except wine" is one. "Anything but wine" is one only within the negation's own statement."""
    inline = clause.gap is Gap.WORD or (clause.gap in (Gap.COMMA, Gap.OPEN) and len(clause.tokens[0].keys) == 1)
    return inline and clause.roles[0] == "except" and {*clause.roles[1:]} <= {"term", "plain", "quality", "and", "or"}


def _closed_lists(clauses: Sequence[Clause]) -> list[bool]:
    """For each clause, whether the plain list that it is in goes on to an "or", or to a thing such as socks."""
    closed, ahead = [], False
    for clause in reversed(clauses):
        ahead = (ahead or clause.has("or") or clause.is_no_hobby) and not clause.has(*NEGATIONS, "liking", "but")
        closed.append(ahead)
        ahead &= clause.gap in _IN_LIST
    return closed[::-1]


def _covers(lead: Clause, clause: Clause, *, closed: bool, alone: bool) -> bool:
    """Whether a clause goes on with the list that `lead` began."""
    if clause.has("but") or clause.tokens[0].keys == ("more",):  # "less wine, more books"
        return False
    if clause.roles[0] in ("and", "or") or clause.has("too"):
        return True
    if clause.gap in (Gap.STOP, Gap.LINE):  # "No sports. Golf, tennis."
        return (clause.is_no_hobby or lead.includes(clause)) and lead.stance is not Stance.WANTED
    if lead.stance is not Stance.REFUSED or closed:
        return True
    if lead.refuses_subject or (clause.gap is Gap.SEMICOLON and lead.roles[0] == "no" and alone):  # "no coffee; tea"
        return False
    # People drop "no alcohol" or "allergic to cats" into a list of hobbies.
    aside = lead.is_diet or (lead.has("verdict") and not lead.is_pastime)
    return not (aside and clause.is_pastime) or lead.has("hate", "except", *LIKINGS)


def _is_remark(clause: Clause, previous: Clause, following: Clause | None) -> bool:
    """Whether a clause that is no wish may be about what came before it, as in "Wine. Never again"."""
    if clause.gap is Gap.COLON and previous.names_nothing and (previous.objects or not clause.objects):
        return False  # it only answers its label: "Allergies: none", "Size: XL"
    if clause.refers_back:
        return not clause.topics or clause.objects
    if not clause.names_nothing:
        explains = clause.stance is Stance.UNCLEAR and clause.gap in (*_ANSWERING, Gap.OPEN)
        judges = clause.objects or clause.has("doubt", "is") or clause.acts_on_writer or not previous.is_pastime
        return explains or (judges and clause.begins_with_topic and not clause.is_item and clause.gap is Gap.COMMA)
    if clause.gap in _ANSWERING:
        return True
    label = (Gap.COLON, Gap.DASH, Gap.LINE) if clause.has("hate") else (Gap.COLON,)
    on_own_line = clause.gap is Gap.LINE and not clause.has("unknown", "doubt")
    is_label = clause.gap is Gap.LINE or (clause.gap is Gap.STOP and clause.says("rather"))
    if is_label and following and following.gap is Gap.DASH and (following.topics or following.is_blank):
        return False  # "Rather not - toiletries"
    if following and following.gap in label and (following.has(*CONTENT) or following.is_blank or on_own_line):
        return False
    of_one = previous.gap not in _IN_LIST and not (following and following.gap in _IN_LIST)
    if of_one and clause.gap is Gap.COMMA and clause.has("unknown") and not clause.has("and"):
        return True  # "Horses, terrifying" is no list
    listed = clause.is_item and clause.has(*CONTENT, "person") and clause.gap in (*_IN_LIST, Gap.LINE, Gap.CLOSE)
    return clause.is_retort or not (listed or clause.refuses_object)


def _doubt(remark: Clause, earlier: Iterable[Clause]) -> None:
    """Takes back the wishes that a remark may be about: the last one, and the rest of its list."""
    # In "chess, wine and beer are not for me", the remark ends a list, which goes back only as far as things like it.
    ends_list = remark.gap is Gap.COMMA and not (remark.names_nothing or remark.refers_back)
    small_talk = remark.is_small_talk and remark.gap not in (Gap.QUESTION, Gap.COLON)
    for clause in _last_list(earlier, of_sentences=remark.gap in (Gap.STOP, Gap.LINE)):
        if ends_list and (clause.has(*LIKINGS) or (clause.is_pastime and not remark.is_pastime)):
            return
        if (clause.is_outright and not remark.contradicts(clause)) or (small_talk and clause.is_pastime):
            return
        if small_talk and not clause.is_no_hobby and remark.gap in (Gap.STOP, Gap.LINE, Gap.WORD):
            return
        clause.stance = Stance.UNCLEAR
        of_last_item = small_talk or (remark.gap is Gap.OPEN and not remark.refers_back)
        if of_last_item or (clause.has(*LIKINGS) and clause.gap not in _ANSWERING):
            return


def _last_list(earlier: Iterable[Clause], *, of_sentences: bool) -> Iterator[Clause]:
    """With `of_sentences`, a list may have full stops, as in "Golf. Fishing. None of these"."""
    found = left_sentence = False
    for clause in earlier:
        if clause.stance is Stance.REFUSED or (found and clause.has("tick")):
            return
        if left_sentence and not (of_sentences and clause.is_item):
            return
        if clause.topics:
            found = True
            yield clause
        if found and clause.gap in (Gap.STOP, Gap.LINE):
            left_sentence, of_sentences = True, of_sentences and clause.is_item
