"""Checks what `job.run` was given, and makes of it the order for a supervisor."""

import errno
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import SecretStr

from mcp_jobs.handler.definition.spec import checked_seconds
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.errors import Duration, JobError
from mcp_jobs.model.secret_values import MASK
from mcp_jobs.processes.command import Order

Word = str | os.PathLike[str] | SecretStr | int | float
Folder = str | os.PathLike[str] | None
Variables = Mapping[str, Word | None] | None

OUR_VARIABLES = "MCP_JOBS_"  # they hold the secret key, and would point a program's own jobs at this ledger
AS_A_LIST = (
    'Give the program and each argument apart, as in job.run("build", ["make", "-j4"]). '
    'No shell is used. For pipes or wildcards, give ["sh", "-c", script].'
)


def order_of(argv: Iterable[Word], cwd: Folder, env: Variables, timeout: Duration | None, redactor: Redactor) -> Order:
    """`redactor` learns the secrets among the arguments and the variables."""
    if isinstance(argv, str | bytes | os.PathLike | Mapping | set) or not isinstance(argv, Iterable):
        raise _invalid(f"`job.run` takes the command as a list, and was given a {type(argv).__name__}.", AS_A_LIST)
    if not isinstance(env, Mapping | None) or not all(map(_is_name, env or ())):
        raise _invalid("`env` must be a dict whose keys are the names of variables.", 'Give env={"NAME": "value"}.')
    words, given = [*argv], dict(env or {})
    if not words or words[0] == "":
        raise _invalid("`job.run` was given no program.", AS_A_LIST)
    redactor.learn(each.get_secret_value() for each in (*words, *given.values()) if isinstance(each, SecretStr))
    variables = {name: value for name, value in os.environ.items() if not name.startswith(OUR_VARIABLES)}
    for name, value in given.items():
        name = name.upper() if sys.platform == "win32" else name
        if value is None:
            variables.pop(name, None)
        else:
            variables[name] = _text_of(value, f"The variable {name}")
    try:
        seconds = None if timeout is None else checked_seconds("timeout", timeout)
    except (TypeError, ValueError) as error:
        raise _invalid(str(error), "Leave it out for a command that may take any time.") from None
    return Order(
        argv=[_text_of(word, f"Item {index} of the command") for index, word in enumerate(words)],
        cwd=_folder_of(cwd),
        env=variables,
        timeout=seconds,
        secrets=redactor.spellings,
        mask=MASK,
    )


def why_not_started(order: Order, number: int) -> JobError:
    """`number` is the system's error."""
    program = order["argv"][0]
    if not os.path.isdir(order["cwd"]):  # noqa: PTH112 (which raises for a long name)
        return _invalid(f"There is no folder {order['cwd']!r:.300}.", "Create it first, or give another folder.")
    if number != errno.ENOENT:
        hints = {
            errno.EACCES: "Make the file executable with `chmod +x`, or put its interpreter before it in the list.",
            errno.ENOEXEC: "Begin the script with a `#!` line, or put its interpreter before it in the list.",
            errno.E2BIG: "Pass long data in a file.",
        }
        message = f"The program {program!r:.300} did not start: {os.strerror(number)}."
        return JobError("command_not_started", message, hints.get(number, "Check that it runs in a terminal."))
    if os.path.dirname(program) and os.path.isfile(os.path.join(order["cwd"], program)):  # noqa: PTH113, PTH118, PTH120
        hint = "The file is there, but the interpreter in its `#!` line is not. Check that line, and its line ending."
    elif " " in program and len(order["argv"]) == 1:
        hint = AS_A_LIST
    else:
        hint = "Install it, or give its full path. A host often starts a server with a shorter PATH than a terminal's."
        hint += " Name a batch file with its extension, as in npm.cmd." * (sys.platform == "win32")
    return JobError("command_not_found", f"The program {program!r:.300} was not found.", hint)


def _folder_of(cwd: Folder) -> str:
    if not (text := "." if cwd is None else _text_of(cwd, "`cwd`")):
        raise _invalid("The name of the command's folder is empty.", "Give the folder's path.")
    return str(Path(os.path.expanduser(text)).absolute())  # noqa: PTH111 (which raises for an unknown user)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(name) and "=" not in name and "\0" not in name


def _text_of(word: object, what: str) -> str:
    if isinstance(word, bool) or not isinstance(word, str | os.PathLike | SecretStr | int | float):
        raise _invalid(f"{what} is a {type(word).__name__}.", "Give a string, a path, a number or a SecretStr.")
    if isinstance(word, SecretStr):
        word = word.get_secret_value()
    text = str(word) if isinstance(word, int | float) else os.fsdecode(word)
    try:
        if b"\0" not in os.fsencode(text):
            return text
    except UnicodeEncodeError:
        pass
    raise _invalid(f"{what} has a character that no program can be given, such as NUL.", "Pass such data in a file.")


def _invalid(message: str, hint: str) -> JobError:
    return JobError("invalid_command", message, hint)
