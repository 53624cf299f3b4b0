"""Where a result goes: to stdout, or to the file that `--out` names. A file is replaced only by a result."""

import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from clew.endings import JSON, TEXT, check_ending, ending_of
from clew.errors import InputError
from clew.files import Draft, is_stream, write_atomically
from clew.running.interrupts import Interrupt


def check_writable(out: str | None, endings: Sequence[str], *inputs: str | None) -> None:
    """Before a search, so that its result is not lost to a mistyped path. `endings` suit what will be written."""
    if out is None or out == "-":
        return
    path = Path(out).resolve()
    if os.path.isfile(out) and any(
        source and os.path.isfile(source) and os.path.samefile(source, out) for source in inputs
    ):
        raise InputError(f"{out}: --out would overwrite the input")
    if os.path.isdir(path):
        raise InputError(f"{out}: this is a folder, and --out takes a file")
    check_ending(out, endings)
    if is_stream(out):
        return
    if not os.path.isdir(path.parent):
        raise InputError(f"{out}: there is no folder {Path(out).parent}")
    if not os.access(out if os.path.exists(out) else path.parent, os.W_OK):
        raise InputError(f"{out}: permission denied")


def text_or_json(out: str | None, as_json: bool, *inputs: str | None, also: Sequence[str] = ()) -> bool:
    """Check the file, and say whether to write JSON: by the flag, or by the file's ending. `also` suit the text."""
    check_writable(out, (*JSON, *TEXT) if as_json else (*TEXT, *also, *JSON), *inputs)
    return as_json or ending_of(out) in JSON


@contextmanager
def _writing(out: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{out}: can't write it: {error.strerror}") from None


def _would_replace(out: str) -> bool:
    return os.path.exists(out) and not is_stream(out)


def save(out: str, text: str) -> None:
    with _writing(out):
        write_atomically(out, text)


def deliver(text: str, out: str | None, is_result: bool = True) -> None:
    """What can't be saved is printed. So is a text that is no result, if it would replace a file."""
    text = text.rstrip("\n") + "\n"
    if out is None or out == "-":
        sys.stdout.write(text)
    elif not is_result and _would_replace(out):
        sys.stdout.write(text)
        print(f"{out} is left as it was", file=sys.stderr)
    else:
        try:
            save(out, text)
        except InputError:
            sys.stdout.write(text)
            raise


def stream(
    texts: Iterable[str], out: str | None, is_result: Callable[[], bool] = lambda: True, flushes: bool = True
) -> bool:
    """Deliver texts as they come. False if Ctrl-C cut them short.

    If it did, or if in the end they are no result, they go beside a file that they would have replaced.
    """
    is_whole, is_empty, interrupt = False, True, Interrupt(also_terminate=True)

    def until_interrupted() -> Iterator[str]:
        nonlocal is_whole, is_empty
        with suppress(KeyboardInterrupt):
            for text in texts:
                is_empty &= not text
                yield text
                if interrupt.requested:
                    return
            is_whole = True

    if out is None or out == "-":
        for text in until_interrupted():
            sys.stdout.write(text)
            if flushes:
                sys.stdout.flush()
        return is_whole
    with interrupt, ExitStack() as opened:
        with _writing(out):
            draft = opened.enter_context(Draft(out))
        try:
            for text in until_interrupted():  # an error in making a text is no fault of the file's
                with _writing(out):
                    draft.write([text])
        except Exception:
            with suppress(OSError):
                if not (is_empty or is_stream(out)):
                    _keep_aside(draft, out)
            raise
        with _writing(out):
            if (is_whole and is_result()) or not (is_empty or _would_replace(out)):
                draft.publish()
            elif _would_replace(out):
                _keep_aside(None if is_empty else draft, out)
    return is_whole


def _keep_aside(draft: Draft | None, out: str) -> None:
    note = f"{out} is {'left as it was' if os.path.exists(out) else 'not written'}"
    if draft is not None:
        draft.publish(aside := _name_beside(out))
        note += f"; what there is so far is in {aside}"
    print(note, file=sys.stderr)


def _name_beside(out: str) -> Path:
    path = Path(out).resolve()
    names = (path.with_suffix(f".partial{number if number > 1 else ''}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def deliver_page(page: str, out: str, opens: bool) -> None:
    """Write the page and print its path. Without a display there is no browser worth opening."""
    deliver(page, out)
    if out != "-" and not is_stream(out):
        import webbrowser

        print(out)
        has_display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
        if opens and not (has_display and webbrowser.open(Path(out).resolve().as_uri())):
            print("open this file in a browser", file=sys.stderr)
