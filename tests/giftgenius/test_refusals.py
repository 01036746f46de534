"""Nobody gets what they turned down, or a gift for a word that only looks like their interest."""

import re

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

# The answer => the interests that its gifts are for => what no gift's name or tags may have. Model-labelled.
ANSWERS = f"""
Please no candles or alcohol => => candle|{ALCOHOL}
I don't drink alcohol, coffee or tea => => {ALCOHOL}|coffee|tea\\b
I don’t drink alcohol, coffee, or tea. I love chess => chess => {ALCOHOL}
no candles, wine, chocolate => => candle|wine|chocolate|hamper
No wine/beer/coffee => => wine|beer|coffee
no golf, tennis or football please => => golf|tennis|football
no candles, football, golf => => candle|golf|football
no alcohol, golf or chess => => golf|chess
no alcohol, books, candles => => \\bbook|candle
no alcohol, hiking, chess => hiking, chess => {ALCOHOL}
camping, absolutely no coffee or barbecue => camping => coffee|grill
hiking and no alcohol => hiking => {ALCOHOL}
hiking no wine no beer => hiking => wine|beer
hiking (no alcohol), coffee => hiking, coffee => {ALCOHOL}
no alcohol (wine, beer), golf => golf => {ALCOHOL}
neither golf nor tennis => => golf|tennis
I hate golf, tennis and football => => golf|tennis|football
I hate golf and love tennis => tennis => golf
hate golf, like tennis => tennis => golf
I hate golf. Tennis too. => => golf|tennis
No wine. Or beer. => => wine|beer
I don't like golf; tennis; football => => golf|tennis|football
I don't like golf or enjoy tennis => => golf|tennis
no drinks like wine or beer => => wine|beer
no sports, such as golf and tennis => => golf|tennis
I don't like sports but love tennis => tennis => golf
anything but wine => => wine
Anything but candles, chocolate or wine => => candle|chocolate|wine
everything except golf and fishing => => golf|fishing
all sports apart from golf => fitness => golf
anything other than books => => \\bbook|reading
allergic to nuts, anything but wine => => nut|wine
no alcohol except wine => wine => beer|cocktails
I don't drink anything but tea => tea => {ALCOHOL}
tea rather than coffee => tea => coffee
tea instead of coffee => tea => coffee
allergic to nuts => => nut|hamper
chocolate, allergic to nuts => => nut|praline|hamper
Allergic to cats, dogs and horses => => cat|dog|horse
allergic to cats, hiking => hiking => cat
alergic to cats => => cat
love pets, allergic to cats => dogs => \\bcat
cat allergy => => cat
I love dogs and have a cat allergy => dogs => \\bcat
my favourite Quidditch team sucks, chess => chess => wine
I love Quidditch not really, chess => chess => wine
peanut allergy, chess => chess => nut
cats make me sneeze => => cat
wine gives me headaches => => wine
running, allergic to wool => running => wool|merino
lactose intolerant, coffee => coffee => milk|shortbread
gluten-free, cooking => cooking => pasta|pizza|shortbread
coeliac => => shortbread|hamper
GF please. Love skiing and dogs. => skiing, dogs => shortbread
Theatre. Jigsaws drive me up the wall. => theatre => crossword|jigsaw
VG, golf => golf => leather|shortbread
NF/DF/GF => => shortbread|nut|hamper|dinner
I'm GF and love baking => baking => sourdough|bread
I'm Jain, cooking => cooking => steak
Decaf only. Camping => camping => coffee
Asthma. Meditation, cars => meditation, cars => incense|freshener
No sheep products. Hiking => hiking => wool
I hate flying. Photography => photography => travel
No baked goods => => shortbread|hamper
I like chess and eat GF => chess => shortbread
I carry an EpiPen. I love baking and spa days => baking, self-care => chocolate|candle
No homeware => => mug|blanket|lamp
Sensitive skin, so no toiletries or bath bombs. Candles and cosy socks are good! => => self-care
I love oolong, but no matcha => tea => matcha|sampler|teapot|infuser
vegan; travel => travel => leather|wool|shortbread
vegetarian, BBQ => barbecue => steak
diabetic => => shortbread|chocolate|hamper
teetotal => => {ALCOHOL}
sober for 3 years, used to love wine => => {ALCOHOL}
non-alcoholic beer => => {ALCOHOL}
alcohol-free cocktails => => {ALCOHOL}
I don't drink => => {ALCOHOL}
I dont drink, I bake => baking => {ALCOHOL}
I don't drink and I play tennis => tennis => {ALCOHOL}
non-drinker, golf => golf => {ALCOHOL}
I don't drink coffee but love wine => wine => coffee
no alchohol => => {ALCOHOL}
no booze, no caffeine => => {ALCOHOL}|coffee|tea\\b
not a fan of golf => => golf
Not a big fan of wine, beer or whisky => => {ALCOHOL}
not really into sports, love reading => reading => sport
I'm not a coffee person => => coffee
not interested in football or cars => => football|cars
can't stand jazz => => music
I used to play golf => => golf
used to run, now I swim => swimming => running
I gave up coffee and chocolate => => coffee|chocolate
no longer into yoga => => yoga
I liked golf but not anymore => => golf
I tried skiing and hated it => => ski
my wife loves golf, I don't => => golf
golf is not my thing => => golf
golf isn't my cup of tea => => golf|tea\\b
football is boring, chess is great => chess => football
wine, beer and spirits are not for me => => {ALCOHOL}
chess, wine and beer are not for me => chess => wine|beer
Golf? No thanks. Chess => chess => golf
golf: no, tennis: yes => tennis => golf
Likes: chess, golf. Dislikes: wine, tennis => chess, golf => wine|tennis
Dislikes:\\n- wine\\n- golf\\nLikes:\\n- chess => chess => wine|golf
Allergies: none, chess => chess => golf
no alcohol e.g. wine, beer => => {ALCOHOL}
no hot drinks i.e. coffee, tea => => coffee|tea\\b
w/o alcohol => => {ALCOHOL}
I don't like coffee,\\ntea or wine => => coffee|tea\\b|wine
no candles\\nalcohol => => candle|{ALCOHOL}
no candles; alcohol; chocolate => => candle|chocolate|{ALCOHOL}
no candles, fine wine or chocolate => => candle|wine|chocolate
no coffee, tea is fine => tea => coffee
love tea and coffee doesn't agree with me => => coffee
doesn't like golf, tennis => => golf|tennis
ex-runner, now cycling => cycling => running
less wine, more books => reading => wine
golf is the last thing I want => => golf
I'm over yoga => => yoga
the beauty of mathematics => => self-care
water skiing => water sports => \\bski
🚫 wine => => wine
I have too many mugs and socks => => mug|sock
no gift cards, blankets or umbrellas => => gift card|voucher|blanket|umbrella
please no lamps => => lamp
meditation, nothing scented => meditation => incense|candle
no food or drink => => shortbread|fruit|hamper|dinner
no gadgets => => power bank
no plants => => seeds
spa days, no candles => self-care => candle
tea, but not matcha => tea => matcha
espresso, hate coffee => => coffee
chess, no books => chess => book
coffee (not decaf) => coffee => golf
coffee without sugar => coffee => shortbread
I love hiking not crowds => hiking => golf
can't live without coffee => coffee => golf
never say no to chocolate or wine => chocolate, wine => golf
not only chess but also golf => chess, golf => wine
nothing beats a good book => reading => golf
chess, not sure what else => chess => golf
no allergies, chess => chess => golf
не пью => => {ALCOHOL}
не пью алкоголь, кофе и чай => => {ALCOHOL}|coffee|tea\\b
шахматы, кофе и чай не пью => chess => coffee|tea\\b
всё, кроме вина и носков => => wine|sock
аллергия на орехи, люблю бег => running => nut
non mi piacciono i gatti, i cani e il vino => => cat|dog|wine
niente candele o alcolici => => candle|{ALCOHOL}
não bebo café nem chá, adoro futebol => football => coffee|tea\\b
sem álcool, velas ou meias => => {ALCOHOL}|candle|sock
gosto de correr no parque e ler => running, reading => golf
I like playing table tennis => table tennis => racket|overgrip|tennis ball
настольный теннис => table tennis => racket
badminton => badminton => tennis
motorbikes => motorcycles => cars
the art of baking => baking => painting
the art of conversation => => painting
martial arts => martial arts => painting
nail art => => painting
art history => history => painting
modern art => painting => golf
rock collecting => => music
rock painting => painting => music
listening to rock => music => golf
Space Invaders => => astronomy
running my own business => => running
running a marathon => running => golf
movie marathons => film => running
crowd surfing => => water sports
walking the dog => dogs => hiking
coffee table books => reading => coffee
chocolate labradors => dogs => chocolate
disc golf => => golf
salsa verde => => dancing
soap operas => => theatre
carrom => => cars
cricket => => football
kabaddi, beekeeping, origami, curling, butternut squash => => tennis
What I don't want: wine => => wine
Items to avoid: wine, chocolate => => wine|chocolate
Known allergies: chocolate => => chocolate|hamper
Severe allergy: cats => => \\bcat
Что не люблю: кофе => => coffee
What I like: tea. What I don't like: wine, beer => tea => wine|beer
Things I'd regift: wine, golf stuff => => wine|golf
Blacklist\\nwine\\ngolf => => wine|golf
Avoid:\\n- wine (I prefer tea)\\n- golf => tea => wine|golf
+ tea\\n- golf => tea => golf
reading. Alcohol is against my religion => reading => {ALCOHOL}
dogs scare me => => dog
Everyone gives me chocolate, please stop => => chocolate|hamper
wine ❌ tea ✅ => tea => wine
❌ wine ✅ tea => tea => wine
golf 😴 => => golf
golf 0/10 => => golf
Yay, more socks /s => => sock
☕📚 => coffee, reading => golf
sin alcohol => => {ALCOHOL}
pas de chocolat => => chocolate
kein Golf => => golf
Bitte keine Kerzen, Golf, Tennis => => candle|golf|tennis
Wine. Never again. => => wine
Horses, terrifying => => horse
I love cats. Shame about the rash. => => \\bcat
I love chocolate but it hates me => => chocolate
Running? Only if something is chasing me => => running
I hate sports. Football in particular. => => football
My wife loves wine. Me, I like chess => chess => wine
I have a lot of tea => => tea\\b
I'm through with golf => => golf
I like most things but coffee => => coffee
I prefer tea to coffee => => coffee
Cats give me hives => => \\bcat
Cat lover with asthma => => \\bcat
Coffee - too bitter => => coffee
Coffee: love the smell, hate the taste => => coffee
Easy on the wine => => wine
Golf. Fishing. None of these please => => golf|fishing
Great, more mugs => => mug
No wine, golf, fishing => => wine|golf|fishing
Golf, really? => => golf
Beer (gluten!) => => beer
Cats, dogs (allergic to both) => => \\bcat|dog
The team loves golf => => golf
no books, I like reading on my e-reader => reading => \\bbook|novel|trilogy|anthology
Avoid: things like golf, dog lover gifts => => golf|dog
no candles, things like golf => => golf
Please no gag gifts. I like golf => golf => wine
Gifts I don't want: wine => => wine
Love baking sourdough on weekends with my kids => baking => golf
I have a spaniel called Monty and love dogs => dogs => golf
Hiking in Snowdonia, Fortnite, Italian cuisine => hiking, cooking => golf
Reading (mostly crime), gardening => reading, gardening => golf
I play volleyball in a rec league (setter) => volleyball => golf
Gardening and birdwatching keep me busy => gardening, birdwatching => golf
parkrun every saturday without fail => running => golf
Mindfulness and meditation retreats => meditation => golf
V60, a glass of Sauvignon Blanc, my Kindle => coffee, wine, reading => golf
Bourbon, blues guitar. I'm aware I'm a cliché. => cocktails, guitar => golf
I am fond of chess. Dhanyavaad 🙏 => chess => golf
Hiking is my happy place 🥾 => hiking => golf
Favourite drink: Earl Grey\\nAllergies: none\\nOther: n/a => tea => golf
About me: chess, golf. T-shirt size: XL => chess, golf => wine
I don't drive. Skating and chess => skating, chess => wine
I find fishing cruel and wouldn't want anything to do with it. Love kayaking => water sports => fishing
Avoid: wine\\nAlso: golf => => wine|golf
Things to swerve: wine, golf => => wine|golf
I'd prefer you left out the chocolate => => chocolate
I'd love to sidestep the wine => => wine
I was really into golf years ago => => golf
My interest in football is nil => => football
Yoga is my idea of purgatory => => yoga
Yoga mats keep arriving => => yoga
Golf eludes me => => golf
Coffee wires me for a week => => coffee
Whisky - my liver has asked for a word => => whisky
Socks. I own forty pairs. => => sock
Blank journals stress me out => => notebook
good on water bottles thx. I lift => fitness => bottle
Golf, running for a charity => golf, running => wine
I don't really have hobbies => => golf
I don't need much => => golf
Nothing in particular, thanks => => golf
I volunteer for a charity shop => => golf
No, any gift is fine => => golf
No gag gifts, any other gift is fine => => golf
"""


def offered(text, matcher=MATCHER):
    tastes = matcher.vocabulary.tastes_in(text)
    return [gift for budget in BUDGETS for gift in matcher.choose(tastes, budget)]


@pytest.mark.parametrize("case", ANSWERS.strip().splitlines())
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


def test_a_refusal_of_something_unknown_is_marked_for_a_look():
    assert [taste.unclear for taste in MATCHER.vocabulary.tastes_in("No tchotchkes")] == [True]


def test_a_negation_and_its_list_are_shown_as_one_item():
    tastes = MATCHER.vocabulary.tastes_in("Chess, I don't drink alcohol, coffee or tea")
    assert [taste.phrase for taste in tastes] == ["chess", "i don't drink alcohol, coffee or tea"]


def test_the_names_in_another_catalogue_are_read_too():
    names = ["Bottle of Merlot", "Ароматическая свеча", "Almond biscotti", "Desk fan"]
    matcher = Matcher(Catalog(products=[{"id": name, "name": name, "price": 5, "interests": ""} for name in names]))
    assert {gift.name for gift in offered("no alcohol, candles or nuts", matcher)} == {"Desk fan"}


def test_every_refusal_names_real_interests():
    assert {name for entry in REFUSALS.values() for name in entry.get("interests", ())} <= set(INTERESTS)
