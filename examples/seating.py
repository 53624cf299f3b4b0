"""Seat n guests at a round table so that neighbours' numbers add up to a prime."""

import clew


def is_prime(k):
    return k > 1 and all(k % d for d in range(2, k))


class Seating(clew.Problem, undo="auto"):
    def __init__(self, n):
        self.n = n
        self.primes = {k for k in range(2 * n + 1) if is_prime(k)}
        self.guests = [1]  # the table is round, so guest 1 may as well sit first
        self.seated = set()

    def options(self, depth):
        return range(2, self.n + 1)

    def allowed(self, depth, guest):
        return guest not in self.seated and self.guests[-1] + guest in self.primes

    def choose(self, depth, guest):
        self.guests.append(guest)
        self.seated.add(guest)

    def complete(self, depth):
        return depth == self.n - 1

    def accept(self, depth):
        return self.complete(depth) and self.guests[-1] + 1 in self.primes

    def solution(self):
        return self.guests

    def valid(self, guests):
        return len(set(guests)) == self.n and all(is_prime(guests[i - 1] + guests[i]) for i in range(self.n))
