"""What `--help` prints, and the cures for common slips on the command line.

Typer's own help shows Python's types, such as `<bool>` and `<list[str]>`, which mean nothing in a shell.
"""

from typing import Any

from typer.core import TyperCommand

_OPTIONS_OF_WRAP = {"--wait", "--name", "--ledger", "--widget", "--no-detach", "--start-timeout"}

MEANT = dict.fromkeys(["result", "status", "get", "log", "logs"], "show") | {"stop": "cancel", "ls": "list"}
"""Commands that people guess, and that their spelling alone would not lead to."""


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_spelled(each) for each in self.params if each.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        write_parameters(self.get_params(ctx), formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if self.name == "list" and args and not args[0].startswith("-"):
            ctx.fail(f"`list` takes no name. Did you mean --server {args[0]!r}, or --tool {args[0]!r}?")
        options = {word.partition("=")[0] for word in args[: args.index("--") if "--" in args else None]}
        if self.name == "install" and (strays := options & _OPTIONS_OF_WRAP):
            ctx.fail(
                f"{min(strays)} is an option of `wrap`. Install without it, and then add it to the server's `args` "
                "in your settings, before the `--`."
            )
        return super().parse_args(ctx, args)


def write_parameters(parameters: list[Any], formatter: Any) -> None:
    for kind in ("argument", "option"):
        if rows := [(_spelled(each), _explained(each)) for each in parameters if each.param_type_name == kind]:
            with formatter.section(f"{kind.capitalize()}s"):
                formatter.write_dl(rows)


def _spelled(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar)
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return names if parameter.is_flag else f"{names} {parameter.metavar or parameter.name.upper()}"


def _explained(parameter: Any) -> str:
    default = parameter.default
    is_told = default and type(default) in (int, float)
    return (parameter.help or "") + (f" By default {default:g}." if is_told else "")
