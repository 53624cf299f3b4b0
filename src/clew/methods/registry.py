"""The methods that serve any `Problem`, by name."""

from clew.errors import InputError, check_choice
from clew.methods.beam import Beam
from clew.methods.deepening import Deepening
from clew.methods.depth_first import DepthFirst
from clew.methods.discrepancy import Discrepancy
from clew.methods.method import Method
from clew.methods.restarts import Restarts
from clew.running.request import Request

METHODS: dict[str, Method] = {
    "depth-first": DepthFirst(),
    "restarts": Restarts(),
    "deepening": Deepening(),
    "discrepancy": Discrepancy(),
    "beam": Beam(),
}
DEFAULT = METHODS["depth-first"]


def method_for(request: Request) -> Method:
    """With none named, a keyword that only one method takes, such as `restarts`, chooses that method."""
    owners = {
        keyword: method
        for keyword in request.given
        if keyword not in DEFAULT.takes
        for method in METHODS.values()
        if keyword in method.takes
    }
    if request.method is not None:
        check_choice("method", request.method, METHODS)
    chosen = METHODS[request.method] if request.method else next(iter(owners.values()), DEFAULT)
    for keyword in (keyword for keyword in owners if keyword not in chosen.takes):
        raise InputError(f"{chosen.name} takes no {keyword}; {owners[keyword].name} does")
    return chosen


def names_a_method(request: Request) -> bool:
    return request.method is not None or method_for(request) is not DEFAULT
