"""Sending a search to a process that may lack the user's files, and bringing its answers back."""

import io
import pickle
import sys
import sysconfig
import traceback
from contextlib import ExitStack, suppress
from enum import Enum
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from clew.errors import InputError

PACKAGE = Path(__file__).parents[2]
INSTALLED = [PACKAGE, *(Path(sysconfig.get_path(it)) for it in ("stdlib", "platstdlib", "purelib", "platlib"))]


class Unsendable(InputError):
    """Something can't be pickled. One process does not need it to be."""


class Parcel:
    """A value as bytes. Classes and functions of installed packages go by name, and all others go whole.

    Both ends keep the objects that went into it, in one order. Later messages refer to those by number, so an enum's
    member or a sentinel comes back as the very object that was sent.
    """

    def __init__(self, value: Any, data: bytes, objects: list[Any]) -> None:
        self.value, self.data, self._objects = value, data, objects
        self._numbers = {id(it): number for number, it in enumerate(objects)}

    @classmethod
    def of(cls, value: Any) -> "Parcel":
        import cloudpickle

        objects, file = [], io.BytesIO()

        class Noting(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, part: Any) -> Any:
                hashing: Any = type(part).__hash__
                if hashing is object.__hash__ or isinstance(part, type | Enum):
                    objects.append(part)
                return super().reducer_override(part)

        already = cloudpickle.list_registry_pickle_by_value()
        with ExitStack() as registered:
            for name, module in list(sys.modules.items()):
                if name not in already and has_users_file(module) and module.__name__ == name:
                    cloudpickle.register_pickle_by_value(module)
                    registered.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                pickler = Noting(file)
                pickler.dump(value)
                pickler.dump(sent := objects[:])  # the pickler remembers them, so these are only references
            except Exception as error:
                raise Unsendable(f"the problem can't be sent to another process: {described(error)}") from None
        return cls(value, file.getvalue(), sent)

    @classmethod
    def opened(cls, data: bytes) -> "Parcel":
        unpickler = pickle.Unpickler(io.BytesIO(data))
        try:
            return cls(unpickler.load(), data, unpickler.load())
        except Exception as error:
            raise Unsendable(f"a worker can't load the problem: {described(error)}") from None

    def dumps(self, message: Any) -> bytes:
        import cloudpickle

        numbers, file = self._numbers, io.BytesIO()

        class Referring(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, part: Any) -> int | None:
                return numbers.get(id(part))

        try:
            Referring(file).dump(message)
        except Exception as error:
            raise Unsendable(f"a solution can't be sent between processes: {described(error)}") from None
        return file.getvalue()

    def loads(self, data: bytes) -> Any:
        objects = self._objects

        class Resolving(pickle.Unpickler):
            def persistent_load(self, number: int) -> Any:
                return objects[number]

        try:
            return Resolving(io.BytesIO(data)).load()
        except Exception as error:
            raise Unsendable(f"a solution can't be sent between processes: {described(error)}") from None

    def dumps_error(self, error: BaseException) -> bytes:
        """As much of the exception as survives pickling, with the user's part of its traceback as a note."""
        # A function that was sent whole has lost its file's name, but its globals have it.
        places = (
            (frame.f_globals.get("__file__") or frame.f_code.co_filename, line, frame.f_code.co_name)
            for frame, line in traceback.walk_tb(error.__traceback__)
        )
        if frames := [traceback.FrameSummary(*it) for it in places if is_users_file(it[0])]:
            error.add_note("In the worker:\n" + "".join(traceback.format_list(frames)).rstrip())
        kind, notes = type(error), {"__notes__": getattr(error, "__notes__", [])}
        forms = (error, _Rebuilt(kind, error.args, vars(error)), _Rebuilt(kind, (str(error),), notes))
        for form in forms:
            with suppress(Exception):
                if str(self.loads(data := self.dumps(form))) == str(error):
                    return data
        return self.dumps(_Rebuilt(RuntimeError, (described(error),), notes))


class _Rebuilt:
    """Unpickles as an exception, without calling an `__init__` that may want other arguments."""

    def __init__(self, kind: type[BaseException], arguments: tuple[Any, ...], attributes: dict[str, Any]) -> None:
        self.recipe = _new_exception, (kind, arguments), attributes

    def __reduce__(self) -> Any:
        return self.recipe


def _new_exception(kind: type[BaseException], arguments: tuple[Any, ...]) -> BaseException:
    return kind.__new__(kind, *arguments)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def module_name_of(code: Any) -> str:
    """Of a module, class or function. A wrapper borrows `__module__`, so a function goes by its globals."""
    if isinstance(code, FunctionType):
        return str(code.__globals__.get("__name__"))
    return str(code.__name__ if isinstance(code, ModuleType) else code.__module__)


def is_the_users(code: Any) -> bool:
    """Whether this module, class or function is from a file outside the installed packages, or was typed in."""
    name = module_name_of(code)
    module = code if isinstance(code, ModuleType) else sys.modules.get(name)
    if module is None or name == "__main__":
        return True
    space = vars(module)
    places = [space["__file__"]] if space.get("__file__") else list(space.get("__path__", ()))
    return any(map(is_users_file, places)) if places else space.get("__spec__") is None


def has_users_file(module: Any) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return isinstance(file, str) and file.endswith(".py") and is_users_file(file)


@cache
def is_users_file(file: str) -> bool:
    path = Path(file)
    is_installed = {"site-packages", "dist-packages"} & set(path.parts) or any(map(path.is_relative_to, INSTALLED))
    return not (is_installed or file in ("built-in", "frozen") or file.startswith("<frozen"))
