"""Writes hosts' settings of every shape and in many styles, from a seed. It shares no code with the product."""

import json
import random

NAMES = ["shop", "my server", "Grüße", "a.b", "command", "args", "servers", "wrap", 'say "hi"', "🍞", "--", "a/b"]
PROGRAMS = ["npx", "uvx", "/opt/my tools/node", "C:\\Program Files\\nodejs\\npx.cmd", "${workspaceFolder}/run", "ü"]
WORDS = ["-y", "--", "wrap", "", "a b", "http://x/*y*/", "// no", "# no", '"', "\\", ",]", "é🍞", "line\nbreak", "args"]
SECRET = "hunter2"
TABLES = [["mcpServers"], ["servers"], ["mcp"], ["mcp", "servers"], ["projects", "/home/me/a.b", "mcpServers"]]


def entry(rng, is_one_array):
    fields = {"env": {"TOKEN": SECRET, "command": "no"}, "timeout": 5, "type": "local" if is_one_array else "stdio"}
    fields = dict(rng.sample(sorted(fields.items()), rng.randrange(4)))
    if rng.random() < 0.15:
        return fields | {"type": "http", "url": "https://shop.example/mcp"}
    program, words = rng.choice(PROGRAMS), rng.choices(WORDS, k=rng.choice([0, 0, 1, 4]))
    if is_one_array:
        fields["command"] = [program, *words]
    else:
        fields |= {"command": program} | ({"args": words} if words or rng.random() < 0.5 else {})
    return dict(rng.sample(list(fields.items()), len(fields)))


def generated(seed):
    """A file's name and bytes, its data, and the keys of its table of servers."""
    rng = random.Random(seed)
    is_toml = rng.random() < 0.4
    table = ["mcp_servers"] if is_toml else rng.choice(TABLES)
    data = servers = {name: entry(rng, table[0] == "mcp") for name in rng.sample(NAMES, rng.randint(1, 4))}
    for key in reversed(table):
        data = {key: data}
    data = {"model": "npx", **data}
    text = as_toml(rng, servers) if is_toml else gap(rng, "//") + as_json(rng, data, rng.random() < 0.6)
    text = rng.choice(["", "\ufeff"]) + text + rng.choice(["", "\n"])
    content = text.replace("\n", rng.choice(["\n", "\r\n"])).encode()
    return "config.toml" if is_toml else "mcp.json", content, data, table


def gap(rng, comment):
    blocks = [' /* "args": [, */ '] if comment == "//" else []
    comments = [f' {comment} command = "npx", é,\n  ', *blocks] if comment else []
    return rng.choice(["", " ", "\n", "\n\t", "\n    ", *comments])


def as_json(rng, value, has_comments):
    def space():
        return gap(rng, has_comments and "//")

    if not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=rng.random() < 0.5).replace("/", rng.choice(["/", "\\/"]))
    if isinstance(value, list):
        ends, items = "[]", [as_json(rng, item, has_comments) for item in value]
    else:
        ends = "{}"
        items = [f"{json.dumps(k)}{space()}:{space()}{as_json(rng, v, has_comments)}" for k, v in value.items()]
    trailing = "," if items and has_comments and rng.random() < 0.4 else ""
    return ends[0] + ",".join(space() + item + space() for item in items) + trailing + space() + ends[1]


def as_toml(rng, servers):
    def key(name):
        return (
            name if name.isascii() and name.isalpha() and rng.random() < 0.8 else json.dumps(name, ensure_ascii=False)
        )

    def value(item):
        if isinstance(item, dict):
            return "{" + ", ".join(f"{key(k)} = {value(v)}" for k, v in item.items()) + rng.choice(["}", " }"])
        if isinstance(item, list):
            items = ",".join(gap(rng, "#") + value(word) + gap(rng, "#") for word in item)
            return f"[{items}{rng.choice(['', ',']) if item else ''}{gap(rng, '#')}]"
        if isinstance(item, str) and "\n" not in item and rng.random() < 0.4:
            return rng.choice(["'{}'", "'''{}'''"]).format(item)
        return json.dumps(item, ensure_ascii=False)

    def lines(table, prefix=""):
        equals, indent = rng.choice(["=", " = "]), rng.choice(["", "  "])
        return [f"{indent}{prefix}{key(k)}{equals}{value(v)}{rng.choice(['', ' # args,'])}" for k, v in table.items()]

    style, text = rng.choice(["tables", "tables", "inline", "dotted"]), ['model = "npx"']
    if style == "inline":
        text += ["[mcp_servers]", *lines(servers)]
    for name, fields in servers.items():
        if style == "dotted":
            text += lines(fields, f"mcp_servers.{key(name)}.")
        elif style == "tables":  # with other tables between them, which a TOML writer would put in order
            text += ["", "[[skills]]", 'command = "npx"', f"[mcp_servers.{key(name)}] # mine", *lines(fields)]
    return "\n".join(text)
