"""The methods that serve any `Problem`, by name."""

from clew.errors import check_choice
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
    if request.method is not None:
        check_choice("method", request.method, METHODS)
        return METHODS[request.method]
    if own := set(request.given) - DEFAULT.takes:
        return next((method for method in METHODS.values() if own & method.takes), DEFAULT)
    return DEFAULT


def names_a_method(request: Request) -> bool:
    return request.method is not None or method_for(request) is not DEFAULT
