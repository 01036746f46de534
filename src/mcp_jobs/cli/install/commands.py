"""The commands `install` and `uninstall`, and what they print."""

import difflib
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from mcp_jobs.cli.install.changing import Outcome, Request, change, read
from mcp_jobs.cli.install.documents import LeftAlone
from mcp_jobs.cli.install.entries import Edit, Entry, entries_in, words_of
from mcp_jobs.cli.install.hosts import Host, SettingsFile, settings_file_at, settings_files
from mcp_jobs.cli.install.program import lasting_path
from mcp_jobs.cli.install.saving import Backups, data_folder, files_ever_changed
from mcp_jobs.cli.operating.wording import printable
from mcp_jobs.cli.wrap import WAKE_HELP
from mcp_jobs.cli.wrap_launch import shell_line

Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Servers, as their hosts name them.")]
All = Annotated[bool, typer.Option("--all", help="Every server.")]
Hosts = Annotated[
    list[str] | None, typer.Option("--host", metavar="HOST", help=f"Only in {', '.join(Host)}. Repeatable.")
]
Config = Annotated[
    Path | None, typer.Option(metavar="PATH", exists=True, dir_okay=False, help="Only in this settings file.")
]
Project = Annotated[bool, typer.Option("--project", help="Also change the current folder's settings files.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the change, and write nothing.")]


def install(
    names: Names = None,
    every: All = False,
    hosts: Hosts = None,
    config: Config = None,
    project: Project = False,
    dry_run: DryRun = False,
    wake: Annotated[bool, typer.Option("--wake", help=WAKE_HELP)] = False,
) -> None:
    """Wrap servers in your hosts' settings, so that their slow calls become jobs.

    With no name, it lists the servers, and which are wrapped.
    """
    files = _files(hosts or [], config)
    if not (names or every):
        return _list(files)
    try:
        program = lasting_path()
    except LeftAlone as reason:
        _fail(str(reason))
    flags = ["--wake"] if wake else []
    request = Request(_names(names, every), lambda entry, _: entry.wrap(program, flags), project, dry_run)
    return _fail_if_not_done(_carry_out(files, request, "wrapped", "is already wrapped"), request.names)


def uninstall(
    names: Names = None,
    every: All = False,
    hosts: Hosts = None,
    config: Config = None,
    project: Project = False,
    dry_run: DryRun = False,
) -> None:
    """Undo `install`, and leave the rest of the settings as they are now."""

    def unwrap(entry: Entry, backups: Backups) -> Edit | None:
        return entry.unwrap(had_no_args=backups.had_no_args(entry.keys))

    request = Request(_names(names, every), unwrap, project, dry_run)
    outcomes = _carry_out(_files(hosts or [], config), request, "unwrapped", "is not wrapped")
    if any(outcome.backup and not outcome.fault for outcome in outcomes):
        _say(f"Jobs that are under way go on. Ledgers, logs and backups of your settings stay in {data_folder()}.")
    if not (dry_run or hosts or config):
        _say(*_still_wrapped(request.names))
    _fail_if_not_done(outcomes, request.names)


def _still_wrapped(names: list[str]) -> Iterator[str]:
    """These servers would not start if mcp-jobs were now removed."""
    for file in dict.fromkeys([*settings_files(), *map(settings_file_at, files_ever_changed())]):
        with suppress(LeftAlone):
            for entry in entries_in(read(file)[1]):
                if entry.is_wrapped and (not names or entry.name in names):
                    words = ["mcp-jobs", "uninstall", entry.name, "--config", str(file.path)]
                    command = shell_line([*words, "--project"] if file.is_shared else words)
                    cure = f"run: {command}" if entry.is_ours else "edit the file."
                    yield f"{_label(entry)} is still wrapped in {file.path}, and needs mcp-jobs to start."
                    yield f"  To unwrap it, {cure}"


def _names(names: list[str] | None, every: bool) -> list[str]:
    if bool(names) == every:
        raise typer.BadParameter("Give either the names of servers or --all. `mcp-jobs install` lists the names.")
    return names or []


def _files(hosts: list[str], config: Path | None) -> list[SettingsFile]:
    if config and hosts:
        raise typer.BadParameter("Give either --config or --host.")
    return [settings_file_at(config)] if config else settings_files([_host_called(name) for name in hosts])


def _host_called(typed: str) -> Host:
    """`VS Code` and `gemini` will do too."""
    letters = "".join(filter(str.isalpha, typed.lower()))
    fitting = [host for host in Host if host.replace("-", "").startswith(letters)]
    if len(fitting) != 1:
        raise typer.BadParameter(f"{typed!r} is not one of {', '.join(Host)}.", param_hint="--host")
    return fitting[0]


def _list(files: list[SettingsFile]) -> None:
    found, faults = 0, 0
    for file in files:
        try:
            entries = list(entries_in(read(file)[1]))
        except LeftAlone as reason:
            _say(_heading(file), f"  The file is left alone. {reason}")
            faults += 1
            continue
        if entries:
            width = max(len(_label(entry)) for entry in entries)
            _say(_heading(file), *(f"  {_label(entry):{width}}  {_state(entry)}" for entry in entries))
        found += len(entries)
    if found:
        _say("To wrap a server, run `mcp-jobs install NAME`.")
    elif faults:
        raise typer.Exit(1)
    else:
        _say("No MCP server was found. If yours is in another settings file, give that as --config.")


def _state(entry: Entry) -> str:
    if entry.is_wrapped:
        return "wrapped" if entry.is_ours else "wrapped by hand"
    return f"left alone. {obstacle}" if (obstacle := entry.obstacle()) else "not wrapped"


def _carry_out(files: list[SettingsFile], request: Request, done: str, needless: str) -> list[Outcome]:
    outcomes = []
    for file in files:
        outcomes.append(outcome := change(file, request))
        if lines := _report(outcome, f"would be {done}" if request.is_dry_run else f"is now {done}", needless):
            _say(_heading(file), *lines)
    changed = [outcome for outcome in outcomes if outcome.edits and not outcome.fault]
    if changed and request.is_dry_run:
        _say("This was a dry run, so nothing was written.")
    elif changed:
        hosts = dict.fromkeys(outcome.file.host_title if outcome.file.host else "the host" for outcome in changed)
        _say(f"Restart {' and '.join(hosts)} for the change to take effect.")
    return outcomes


def _report(outcome: Outcome, done: str, needless: str) -> list[str]:
    lines = [f"  {_label(entry)} {needless}." for entry in outcome.already_done]
    lines += [f"  {_label(entry)} is left alone. {reason}" for entry, reason in outcome.refused]
    if outcome.fault:
        return [*lines, f"  The file is left alone. {outcome.fault}"]
    for entry, _, fields in outcome.edits:
        lines += [f"  {_label(entry)} {done}.", f"    - {_outline(entry.words)}", f"    + {_outline(words_of(fields))}"]
    return [*lines, f"  Backup: {outcome.backup}"] if outcome.backup else lines


def _fail_if_not_done(outcomes: list[Outcome], names: list[str]) -> None:
    """A server that is left alone in one place is no failure if the request was met in another."""
    edited = {edit.entry.name for outcome in outcomes for edit in outcome.edits}
    met = edited | {entry.name for outcome in outcomes for entry in outcome.already_done}
    refused = {entry.name for outcome in outcomes for entry, _ in outcome.refused}
    faults = [outcome for outcome in outcomes if outcome.fault]
    if (unknown := [name for name in names if name not in met | refused]) and not (faults and faults == outcomes):
        others = sorted({name for outcome in outcomes for name in outcome.others})
        hints = [f"Did you mean {near!r}?" for near in difflib.get_close_matches(unknown[0], others, 1)]
        hint = hints[0] if hints else "`mcp-jobs install` lists the servers, and --config names another file."
        where = " in the files that could be read" if faults else ""
        _fail(f"No server called {' or '.join(map(repr, unknown))} was found{where}. {hint}")
    if set(names) - met or any(outcome.edits for outcome in faults) or (not met and (refused or faults)):
        raise typer.Exit(1)
    if not met:
        _say("No MCP server was found.")


def _outline(words: list[Any]) -> str:
    """A command up to the server's own program. Its arguments stay as they are, and may hold secrets."""
    own = words.index("--", 4) + 1 if words[1:3] == ["wrap", "--name"] and "--" in words[4:] else 0
    ours = [*words[:4], *(word if str(word).startswith("--") and "=" not in word else "…" for word in words[4:own])]
    shown = [*ours, words[own]] if own else words[:1]
    return " ".join(word if word == "…" else shlex.quote(str(word)) for word in shown) + " …" * (len(words) > own + 1)


def _heading(file: SettingsFile) -> str:
    return f"{file.host_title}{', this project' * file.is_shared}: {file.path}" if file.host else str(file.path)


def _label(entry: Entry) -> str:
    return f"{entry.name} (in {entry.folder})" if entry.folder else entry.name


def _say(*lines: str, err: bool = False) -> None:
    for line in lines:
        typer.echo(printable(line).replace("\n", "\\n"), err=err)


def _fail(message: str) -> NoReturn:
    _say(f"Error: {message}", err=True)
    raise typer.Exit(1)
