"""Chooses a person's gifts. The same tastes, budget and catalogue always give the same gifts.

A gift that meets more interests ranks higher, and so does one for an interest listed earlier. The three gifts spread
over the person's interests. Among equals, a gift whose name has the person's words wins, and then the dearer one.
"""

import heapq
from collections import defaultdict
from dataclasses import dataclass

from mcp_jobs.giftgenius.catalog import Catalog, Product
from mcp_jobs.giftgenius.clauses import may_harm
from mcp_jobs.giftgenius.interests import Taste, Vocabulary
from mcp_jobs.giftgenius.lexicon import REFUSALS, Lexicon
from mcp_jobs.giftgenius.report import Gift
from mcp_jobs.giftgenius.spelling import forms_of, key_of
from mcp_jobs.giftgenius.text import words

GIFTS_EACH = 3

# Gifts rank by the worth of the tastes that they meet.
LATER_IN_LIST = 0.85  # each taste counts this much of the one before it
ALREADY_SERVED = 0.2  # what is left of a taste once a gift has met it, so that three gifts are not all coffee
# Among equals, they rank by fit.
OWN_WORDS = 2  # for a name that has the person's words: espresso cups for "espresso"
FULL_BUDGET = 1  # for using the whole budget, in proportion


@dataclass(frozen=True)
class _Offer:
    product: Product
    interests: frozenset[str]
    name_words: frozenset[str]
    topics: frozenset[str]  # its interests, and all else that it holds or is about
    name_forms: frozenset[str]
    risks: frozenset[str]  # the topics that a wary person must have asked for
    extras: frozenset[str]  # those that an unsure person must have asked for


class Matcher:
    def __init__(self, catalog: Catalog) -> None:
        self.vocabulary = Vocabulary(dict.fromkeys(tag for product in catalog.products for tag in product.interests))
        self._offers = [_offer(product, self.vocabulary.lexicon) for product in catalog.products]
        self._by_interest: dict[str, list[_Offer]] = defaultdict(list)
        for offer in self._offers:
            for interest in offer.interests:
                self._by_interest[interest].append(offer)
        self._general = [offer for offer in self._offers if not offer.interests]

    def choose(self, tastes: list[Taste], budget: float) -> list[Gift]:
        """Up to three gifts, best first, each within the budget, and none that holds what was turned down."""
        if any(taste.declines for taste in tastes):
            return []
        disliked = {interest for taste in tastes for interest in taste.dislikes}
        avoided = {form for taste in tastes for word in taste.avoids for form in forms_of(word, "en")}
        narrowed = {interest for taste in tastes for interest in taste.narrows}
        wary = any(taste.wary for taste in tastes)
        unsure = any(taste.unsure for taste in tastes)
        asked = {interest for taste in tastes for interest in taste.likes}

        def allowed(offers: list[_Offer]) -> list[_Offer]:
            affordable = (o for o in offers if o.product.price <= budget and (not wary or o.risks <= asked))
            return [o for o in affordable if disliked.isdisjoint(o.topics) and avoided.isdisjoint(o.name_forms)]

        # An interest named twice ("coffee, espresso") is still one interest.
        named_by: dict[str, list[str]] = defaultdict(list)
        worth: dict[str, float] = {}
        for place, taste in enumerate(taste for taste in tastes if taste.likes):
            for interest in taste.likes:
                named_by[interest].append(taste.phrase)
                worth.setdefault(interest, LATER_IN_LIST**place)

        candidates: dict[str, tuple[_Offer, float]] = {}
        for interest, phrases in named_by.items():
            own_words = _singulars(" ".join(phrases))
            offers = allowed(self._by_interest.get(interest, []))
            if unsure:
                offers = [offer for offer in offers if offer.extras <= asked]
            if interest in narrowed:  # "espresso, but no lattes" is no wish for all other coffee gifts
                tokens = self.vocabulary.lexicon.scan(" ".join(phrases))
                named = {key for token in tokens if interest in token.topics for key in token.keys}
                offers = [offer for offer in offers if named & offer.name_forms]
            for offer in offers:
                shared = len(own_words & offer.name_words) / (len(own_words) or 1)  # an emoji has no words
                fit = OWN_WORDS * shared + FULL_BUDGET * offer.product.price / (budget or 1)
                candidates.setdefault(offer.product.id, (offer, fit))
        if not candidates:
            return _general_gifts(allowed(self._general or self._offers), tastes)

        def score(product_id: str) -> tuple[float, float]:
            offer, fit = candidates[product_id]
            return sum(worth.get(interest, 0) for interest in sorted(offer.interests)), fit

        gifts: list[Gift] = []
        while candidates and len(gifts) < GIFTS_EACH:
            best, _ = candidates.pop(max(candidates, key=score))
            met = [interest for interest in named_by if interest in best.interests]
            gifts.append(_gift(best, list(dict.fromkeys(phrase for interest in met for phrase in named_by[interest]))))
            for interest in met:
                worth[interest] *= ALREADY_SERVED
        return gifts


def _general_gifts(offers: list[_Offer], tastes: list[Taste]) -> list[Gift]:
    """The dearest, or for someone whose refusal we cannot identify, those that people turn down least."""
    # An unknown item of a plain list, such as "kabaddi", is unsure but not unclear, and is no reason for a lesser gift.
    if offers and any(taste.unsure and taste.unclear for taste in tastes):
        fewest = min(len(offer.extras) for offer in offers)
        offers = [offer for offer in offers if len(offer.extras) == fewest]
    return [_gift(offer, []) for offer in heapq.nlargest(GIFTS_EACH, offers, lambda offer: offer.product.price)]


def _offer(product: Product, lexicon: Lexicon) -> _Offer:
    interests = frozenset(name for tag in product.interests for name in lexicon.interests_of_tag(tag))
    topics = interests.union(*map(lexicon.topics_of_name, [product.name, *product.interests]))
    forms = frozenset(form for word in words(product.name) for form in forms_of(key_of(word), "en"))
    risks, extras = _risks(interests, topics), _extras(interests, topics)
    return _Offer(product, interests, _singulars(product.name), topics, forms, risks, extras)


def _extras(interests: frozenset[str], topics: frozenset[str]) -> frozenset[str]:
    """All that people are known to turn down in a gift, apart from its interest: the blanket in "dog blanket"."""
    known = topics & REFUSALS.keys()
    return frozenset(name for name in known if interests.isdisjoint(REFUSALS[name].get("interests", ())))


def _risks(interests: frozenset[str], topics: frozenset[str]) -> frozenset[str]:
    """What a gift brings beside the wish that it meets: the leather of a golf gift, or the wheat of a general one."""
    second = interests if len(interests) > 1 else frozenset()
    if any(map(may_harm, interests)):  # to ask for chocolate is to ask for food
        return second
    return second | {topic for topic in topics if may_harm(topic) or topic == "scents"}


def _singulars(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words(text))


def _gift(offer: _Offer, matched: list[str]) -> Gift:
    return Gift(id=offer.product.id, name=offer.product.name, price=offer.product.price, matched=matched)
