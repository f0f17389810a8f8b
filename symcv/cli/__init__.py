"""The command line. A command imports the library inside its function, so that the others start quickly."""

import io
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from symcv.cli import auditing, certifying, check, evaluate, proving, solving, statements
from symcv.cli.common import BAD_INPUT, CLOSED_PIPE, warn
from symcv.cli.help import Command
from symcv.cli.tables import complete_table_options
from symcv.core.errors import InputError

_LIST_OPTIONS = "--given", "--integer", "--bound"

_COMMANDS: dict[str, Callable[..., None]] = {
    "audit": auditing.audit,
    "list": statements.list_statements,
    "show": statements.show,
    "latex": statements.latex,
    "eval": evaluate.evaluate,
    "solve": solving.solve,
    "curve": solving.curve,
    "prove": proving.prove,
    "fuzz": proving.fuzz,
    "replay": proving.replay,
    "best": proving.best,
    "check": check.check,
    "certify": certifying.certify,
}

app = typer.Typer(
    help="Prove or refute inequalities, evaluate formulas to certified digits, and audit Cornec's paper on "
    "cross-validation (arXiv:1011.0096).",
    epilog="`symcv COMMAND --help` gives examples. The exit status is 0 for done or proved, 1 for refuted, 2 for bad "
    "input or an ill-posed claim, and 3 for undecided.",
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name, _function in _COMMANDS.items():
    app.command(_name, cls=Command)(_function)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"symcv {version('symcv')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def _repeat_list_options(words: list[str]) -> list[str]:
    """Read `--given a b` as `--given a --given b`, once the command's own arguments have come.

    >>> _repeat_list_options(["prove", "x < y", "--given", "x < 0", "y > 0", "--json"])
    ['prove', 'x < y', '--given', 'x < 0', '--given', 'y > 0', '--json']
    """
    result, option, is_curve = words[:1], None, words[0] == "curve"
    for word in words[1:]:
        if word.startswith("-"):
            is_list = word in _LIST_OPTIONS or (is_curve and word == "--scheme")
            option = word if is_list and (is_curve or not words[1].startswith("-")) else None
        elif option and result[-1] != option:
            option = None if words[0] in ("solve", "curve") and re.match(r"\w+=", word) else option
            result += [option] if option else []
        result.append(word)
    return result


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if arguments is None:
        _own_the_process()
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    # The only short option is -h, so any other word with one minus is a formula. A space hides it from the parser.
    words = [f" {word}" if re.match(r"-(?!-|h$).", word) else word for word in words]
    words = complete_table_options(words)
    try:
        return _run(_repeat_list_options(words))
    except BrokenPipeError:  # the reader has all that it wants, as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except typer.TyperException as error:
        message = error.format_message()
    except (InputError, OSError) as error:
        message = str(error)
    except RecursionError:
        message = "the formula is nested too deeply"
    except MemoryError:
        message = "there is not enough memory for this input"
    except Exception as error:  # left alone, it would exit with 1, which means refuted
        message = f"internal error, which is a bug in symcv: {error!r}"
    warn(message)
    return BAD_INPUT


def _run(words: list[str]) -> int:
    """typer's own `main` would answer a closed pipe with the status of a refuted claim."""
    command = typer.main.get_command(app)
    try:
        with command.make_context("symcv", words) as context:
            command.invoke(context)
    except typer.Exit as ending:
        return ending.exit_code
    finally:
        print(end="", flush=True)
    return 0


def _own_the_process() -> None:
    # Python would hear Ctrl-C only once Arb returns and every thread has finished. Workers end with this process.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
