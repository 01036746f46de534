"""A wrapped tool's output schema admits a snapshot, and judges the server's own values as it did before."""

import copy
import json
from urllib.parse import quote

from jsonschema import Draft7Validator, Draft202012Validator
from referencing import Registry

from mcp_jobs.wrap.output_schemas import admitting_a_snapshot
from tests.fuzz.seeds import outcomes_of

SNAPSHOT = {"jobId": "job_a", "status": "running"}
NAMES = ["a", "const", "$ref", "$id", "properties", "a/b", "é ü"]  # a field may be named like a keyword
LEAVES = [{"type": "integer"}, {"type": "string"}, {"const": {"$ref": "#/properties/a"}}, {"enum": [1, None]}, {}]
ROOT = "https://example.com/root"
ANYTHING = [None, 1, "", "#", "#/", "http://[", "%zz", [], [[]], {}, {"$ref": 1}, {"$id": "//["}, True]


def schema_of(dice):
    """A reference leads to a leaf, or from a field to the root, so that no validator goes round for ever."""
    is_old = dice.random() < 0.4
    root = {"$id": ROOT} if (has_id := dice.random() < 0.3) else {}
    shelves = ["definitions" if is_old else "$defs", "x-types", "components"]

    def reference():
        path = "/".join([dice.choice(shelves), dice.choice(NAMES[:2])])
        return dice.choice(["", "root", ROOT] if has_id else [""]) + "#/" + quote(path, safe=dice.choice(["/", "/$"]))

    def part(depth):
        kinds = ["leaf", "$ref", "properties", "items", "not", "anyOf", "oneOf", "depends"]
        match dice.choice(kinds if depth else kinds[:2]):
            case "leaf":
                return dice.choice(LEAVES)
            case "$ref":
                return {"$ref": reference()}
            case "properties":
                return fields(depth - 1)
            case "depends":
                return {"dependencies" if is_old else "dependentSchemas": {dice.choice(NAMES): part(depth - 1)}}
            case "anyOf" | "oneOf" as keyword:
                return {keyword: [part(depth - 1), part(depth - 1)]}
            case keyword:
                return {keyword: part(depth - 1)}

    def fields(depth):
        names = dice.sample(NAMES, 3)
        inner = {name: {"$ref": "#"} if dice.random() < 0.15 else part(depth) for name in names}
        return {"type": "object", "properties": inner, "required": names[: dice.randint(0, 1)]}

    root |= {shelf: {name: dice.choice(LEAVES) for name in NAMES[:2]} for shelf in shelves}
    return (Draft7Validator if is_old else Draft202012Validator), root | fields(2)


def value_of(dice, depth):
    if depth and dice.random() < 0.7:
        return {name: value_of(dice, depth - 1) for name in dice.sample(NAMES, dice.randint(0, 4))}
    return dice.choice([1, "one", None, [1], ["one"], {"$ref": "#/properties/a"}])


def check_judgement(dice):
    kind, schema = schema_of(dice)
    given = copy.deepcopy(schema)
    before, after = kind(schema, registry=Registry()), kind(admitting_a_snapshot(given), registry=Registry())
    assert given == schema and after.is_valid(SNAPSHOT)
    values = [value_of(dice, 3) for _ in range(8)]
    verdicts = [*map(before.is_valid, values)]
    assert [*map(after.is_valid, values)] == verdicts
    return len({*verdicts})


def check_nonsense(dice):
    place = schema = json.loads(json.dumps(schema_of(dice)[1]))
    while dice.random() < 0.6 and (inner := [each for each in place.values() if isinstance(each, dict)]):
        place = dice.choice(inner)
    place[dice.choice(["$id", "$ref", "properties", "$defs", "type", "anyOf"])] = dice.choice(ANYTHING)
    assert admitting_a_snapshot(schema)["anyOf"][1]["required"] == ["jobId"]


def test_a_widened_schema_judges_as_before():
    assert outcomes_of(check_judgement, 400)[2] > 150


def test_a_schema_that_makes_no_sense_is_widened_all_the_same():
    outcomes_of(check_nonsense, 400)
