"""Where the command starts. It imports nothing slow until Ctrl-C is in hand."""

import gc
import os
import signal


def _quit(*_: object) -> None:
    os.write(2, b"clew: interrupted\n")
    os._exit(130)


def main() -> None:
    takes_ctrl_c = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if takes_ctrl_c:
        signal.signal(signal.SIGINT, _quit)  # raised inside an import, it may come out as any other error
    # What the imports make lasts to the end, so the collector need not walk it, either now or at exit.
    gc.disable()
    from clew.cli.main import main as run

    gc.freeze()
    gc.enable()
    try:
        if takes_ctrl_c:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        run()
    finally:
        if takes_ctrl_c:
            signal.signal(signal.SIGINT, _quit)


if __name__ == "__main__":
    main()
