"""Any `exclusive` template gives equal keys for equal arguments, or a clear refusal."""

import random
from inspect import Parameter

import pytest
from pydantic import BaseModel

from mcp_jobs import JobError
from mcp_jobs.handler.definition.exclusive import LONGEST_KEY, KeyTemplate
from mcp_jobs.model.callers import Caller
from tests.fuzz.texts import HALF_A_PAIR, damaged

PIECES = [*"{}.[]!:0_", "{repo}", "{owner}", "{build}", ".title", ".repo", ".tags", ".copy", ".real", HALF_A_PAIR]


class Build(BaseModel):
    repo: str
    tags: set[int]


def arguments(*tags):
    """Sets of 0 and 8 keep the order in which they were filled."""
    return {"repo": "".join(["web", "site"]), "build": Build(repo="a", tags=tags), "more": {n: [{*tags}] for n in tags}}


def key_of(template, keywords):
    parameters = {name: Parameter(name, Parameter.KEYWORD_ONLY, annotation=type(keywords[name])) for name in keywords}
    return KeyTemplate(template, parameters, []).key_for(keywords, Caller("ada"))


def test_a_damaged_template_gives_one_key_for_equal_arguments_or_is_refused():
    dice, keys, one, other = random.Random(20), 0, arguments(0, 8), arguments(8, 0)
    for _ in range(3000):
        template = damaged(dice, dice.choice(["repo:{repo}", "{owner}/{build.repo}", "{build}", "{more}"]), PIECES, 2)
        try:
            key = key_of(template, one)
        except (ValueError, JobError) as error:
            assert "`exclusive`" in str(error) or "take its turn" in str(error), ascii(template)
        else:
            assert key == key_of(template, other), ascii(template)
            assert len(key.encode()) <= 4 * LONGEST_KEY + 35
            keys += 1
    assert keys > 300


@pytest.mark.parametrize("template", ["{repo.title}", "{build.copy}"])
def test_a_method_is_no_field(template):
    with pytest.raises(JobError, match="The arguments have no"):
        key_of(template, arguments())


def test_long_keys_that_differ_only_at_their_ends_stay_apart():
    assert key_of("{repo}", {"repo": "x" * 999 + "a"}) != key_of("{repo}", {"repo": "x" * 999 + "b"})
