"""Turns emoji and other signs into words that the lexicon knows. An unknown sign counts as a complaint."""

import re
import unicodedata

_CROSS = re.compile("[🚫❌⛔👎✗✘✖❎🙅🤢🤮🛑]")
_TICK = re.compile("[✅✔✓☑👍❤♥💕💖💗💙💚💛💜🧡🤍😍🥰]|<3")
_LAUGH = re.compile("[😂🤣😅😆😉😜😝😛🙈🤭😇]")
# Smiles, and the blocks of Unicode that picture food, animals, sports, places, clothes and tools.
_HARMLESS = re.compile(
    r":-?\)|[😀😁😃😄😊😋😎🙂☺🤓🤩🤗🙏🙌👌💪🤘✨⭐🔥☀☕⚽⚾⛳⛷⛸⛺⛰⛵♟✈✍✏♀♂📷📸📺💻🔭🔧🔨🕹🕯💃🕺📖📚°®™"
    r"\U0001f300-\U0001f43f\U0001f680-\U0001f6a4\U0001f6b2-\U0001f6b6\U0001f938-\U0001f96f\U0001f980-\U0001f9af"
    r"\U0001f9c0-\U0001f9cb\U0001f9d7\U0001f9d8\U0001f9e9-\U0001f9f6\U0001f1e6-\U0001f1ff\U0001fa80-\U0001fadf"
    r"\U0001f451-\U0001f462\U0001f484-\U0001f487\U0001f48d-\U0001f490\U0001f4bb-\U0001f4c0\U0001f4d2-\U0001f4dd"
    r"\U0001f58a-\U0001f58d\U0001f5fa-\U0001f5ff\U0001f9b4-\U0001f9bb\U0001f9d6\U0001f9e3-\U0001f9e6🥾❄⚡⚙⚒⛏🛠🛶🛹🛼🛸🛁🛀🤖👾👋👏💯🥳]"
)
# A frown, sarcasm, a low mark, an empty box, a comparison, words struck out, and one word in scare quotes.
_DOUBT = re.compile(r""":-?\(|/s\b|\b[0-6]/10\b|\b[0-2]/5\b|\b0\b|\[ \]|[<>≠\u0336]|~~|["“]\w+["”]\s+\w|-_-|\s-\d""")
_PICTURES = (
    "☕:coffee 🍵:tea 🍷:wine 🍺🍻:beer 🍸🍹🥃:cocktails 🍫:chocolate 📚📖:books 🐶🐕:dogs 🐱🐈:cats 🐴🐎:horses "
    "⚽:football 🏀:basketball 🎾:tennis ⛳:golf 🎣:fishing 🏃:running 🚴🚲:cycling 🏊:swimming 🧘:yoga 🥾:hiking "
    "⛺🏕:camping 🎸:guitar 🎹:piano 🎵🎶🎧:music 🎮:gaming 🎲:boardgames 🧩:puzzles ♟:chess 🎨:painting "
    "📷📸:photography 🎬:film ✈:travel 🌱🪴:plants 🧶:knitting"
)
_NAMES = {ord(picture): f" {name} and " for some, name in re.findall(r"(\S+):(\w+)", _PICTURES) for picture in some}


def in_words(text: str) -> str:
    if not any(map(str.isalpha, text)):  # beside words, a picture is only a decoration
        text = text.translate(_NAMES).rstrip("\ufe0f ").removesuffix(" and")
    text = _HARMLESS.sub(" ", _TICK.sub(" ticksign ", _CROSS.sub(" crosssign ", text)))
    text = _DOUBT.sub(lambda found: f" doubtsign {found[0]}", _LAUGH.sub(" hedgesign ", text))
    return "".join(" doubtsign " if unicodedata.category(sign) == "So" else sign for sign in text)


def with_blank_spelled(text: str) -> str:
    """The last label of "Likes: beer. Dislikes: -" was left blank, and is no remark on the beer."""
    said, _, rest = text.rpartition(":")
    return f"{said}: none" if ":" in said and not rest.strip("-–— \t\n") else text


def without_minus_list(text: str) -> str:
    """Where some items begin with a plus, those that begin with a minus are turned down."""
    if not re.search(r"(^|[\n,;])\s*\+|\s\+[^\W\d]", text):
        return text
    return re.sub(r"(^|(?<=[\s,;]))\+", "✓", re.sub(r"(^|(?<=[\s,;]))[-−]", "✗", text))
