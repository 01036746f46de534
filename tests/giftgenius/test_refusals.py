"""Nobody gets what they turned down, or a gift for a word that only looks like their interest."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs.giftgenius.catalog import SAMPLE_CATALOG, Catalog, load_catalog
from mcp_jobs.giftgenius.lexicon import REFUSALS
from mcp_jobs.giftgenius.matching import Matcher

CATALOG = load_catalog(SAMPLE_CATALOG)
TAGS = {product.id: product.interests for product in CATALOG.products}
INTERESTS = sorted({tag for tags in TAGS.values() for tag in tags})
MATCHER = Matcher(CATALOG)
BUDGETS = (5, 9, 14, 18, 25, 30, 36, 45, 50, 75, 100, 150)
ALCOHOL = "wine|beer|cocktails|hamper"
ANSWERS = Path(__file__).with_name("answers.txt").read_text("utf-8").replace("{ALCOHOL}", ALCOHOL).splitlines()[1:]


def offered(text, matcher=MATCHER):
    tastes = matcher.vocabulary.tastes_in(text)
    return [gift for budget in BUDGETS for gift in matcher.choose(tastes, budget)]


@pytest.mark.parametrize("case", ANSWERS)
def test_gifts_are_for_what_was_meant_and_never_what_was_refused(case):
    text, wanted, unwanted = (part.strip() for part in case.split("=>"))
    gifts = offered(text.replace("\\n", "\n"))
    assert [gift.name for gift in gifts if re.search(unwanted, f"{gift.name} {TAGS[gift.id]}".lower())] == []
    wanted = set(filter(None, wanted.split(", ")))
    served = [set(TAGS[gift.id]) for gift in gifts if gift.matched]
    assert all(tags & wanted for tags in served)
    assert wanted <= set().union(*served)
    assert gifts


@given(
    st.sampled_from(
        ["no", "Please no", "I don't like", "not a fan of", "anything but", "allergic to", "I used to love"]
    ),
    st.lists(st.sampled_from(INTERESTS), min_size=2, max_size=5, unique=True),
    st.sampled_from(["I love {liked}. {refusal}", "{liked}, {refusal}", "{refusal}, but I enjoy {liked}"]),
)
def test_a_negation_covers_its_whole_list(negation, interests, form):
    liked, *others, last = interests
    refusal = f"{negation} {', '.join(others)} or {last}" if others else f"{negation} {last}"
    text = form.format(liked=liked, refusal=refusal)
    assert {like for taste in MATCHER.vocabulary.tastes_in(text) for like in taste.likes} == {liked}
    assert {tag for gift in offered(text) for tag in TAGS[gift.id]}.isdisjoint([*others, last])


@given(
    st.sampled_from(["{} {topic}", "{topic} {}", "{}: {topic}", "{topic}. {}.", "{topic} ({})", "{topic} - {}"]),
    st.text("qxzжщ", min_size=5, max_size=8),
    st.sampled_from(INTERESTS),
)
def test_a_word_that_we_do_not_know_may_be_a_refusal(form, word, topic):
    text = form.format(word, topic=topic)
    assert [gift.name for gift in offered(text) if topic in TAGS[gift.id]] == []
    assert any(taste.unclear for taste in MATCHER.vocabulary.tastes_in(text))


def test_an_unclear_remark_outweighs_a_wish_only_where_the_gift_could_do_harm():
    gifts = offered("I like wine and golf. Wine zzyzx golf")
    assert {tag for gift in gifts if gift.matched for tag in TAGS[gift.id]} == {"golf"}


@pytest.mark.parametrize(
    "text",
    [
        "I do not want a gift",
        "No presents please!",
        "Please don't get me anything",
        "Nothing, thanks",
        "не хочу подарок",
        "Getting presents makes me uncomfortable, I would prefer not to receive one",
        "My role means I'm not permitted to accept gifts of any kind",
        "Please give whatever you'd spend on me to the animal shelter",
        "Thanks but I'd like to be excluded from this",
        "Minimalist here, rather have nothing",
        "I like chess, but please donate my share",
    ],
)
def test_someone_who_wants_no_gift_gets_none(text):
    assert offered(text) == []


@pytest.mark.parametrize(
    ("text", "marked"),
    [("I enjoy golf outings", False), ("golf outings", True), ("No gift", False), ("I'll pass", True)],
)
def test_what_was_only_inferred_is_marked_for_a_look(text, marked):
    assert any(taste.unclear for taste in MATCHER.vocabulary.tastes_in(text)) is marked


@pytest.mark.parametrize("text", ["Gifts that gather dust", "Useless gifts", "No, any gift is fine", "No thanks"])
def test_to_dislike_some_gifts_is_not_to_decline_all(text):
    assert not MATCHER.vocabulary.refusal_of(text).declines


@pytest.mark.parametrize("text", ["No tchotchkes", "no lights", "no wine or tchotchkes"])
def test_a_refusal_of_something_unknown_is_marked_for_a_look_and_gets_the_safest_gift(text):
    tastes = MATCHER.vocabulary.tastes_in(text)
    assert [taste.unclear for taste in tastes] == [True]
    assert [gift.name for gift in MATCHER.choose(tastes, 50)] == ["Cotton tote bag"]


@pytest.mark.parametrize("text", ["Items to avoid: wine", "Known allergies: chocolate", "Что не люблю: кофе"])
def test_the_words_of_a_heading_are_not_what_it_refuses(text):
    tastes = MATCHER.vocabulary.tastes_in(text)
    assert not any(taste.unclear for taste in tastes)
    assert len(MATCHER.choose(tastes, 50)) == 3


def test_a_wish_that_is_also_refused_is_marked_for_a_look():
    assert any(taste.unclear for taste in MATCHER.vocabulary.tastes_in("I love reading. No books"))


def test_a_negation_and_its_list_are_shown_as_one_item():
    tastes = MATCHER.vocabulary.tastes_in("Chess, I don't drink alcohol, coffee or tea")
    assert [taste.phrase for taste in tastes] == ["chess", "i don't drink alcohol, coffee or tea"]


def test_the_names_in_another_catalogue_are_read_too():
    names = ["Bottle of Merlot", "Ароматическая свеча", "Almond biscotti", "Desk fan"]
    matcher = Matcher(Catalog(products=[{"id": name, "name": name, "price": 5, "interests": ""} for name in names]))
    assert {gift.name for gift in offered("no alcohol, candles or nuts", matcher)} == {"Desk fan"}


def test_every_refusal_names_real_interests():
    assert {name for entry in REFUSALS.values() for name in entry.get("interests", ())} <= set(INTERESTS)
