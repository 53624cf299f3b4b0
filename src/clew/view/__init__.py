"""Charts, pages and pictures that serve any problem."""
