"""The ways to search a problem, one to a file. `registry` names them."""
