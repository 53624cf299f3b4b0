"""Seat n guests at a round table so that neighbours' numbers add up to a prime. The tutorial builds this class."""

import numpy as np

import clew


class Seating(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.is_prime = np.array([k > 1 and all(k % d for d in range(2, k)) for k in range(2 * n + 1)])
        self.guest = np.ones(n, int)  # guest 1 has seat 0
        self.seated = np.zeros(n + 1, bool)

    def options(self, depth):
        return range(2, self.n + 1)

    def allowed(self, depth, guest):
        return not self.seated[guest] and self.is_prime[self.guest[depth] + guest]

    def choose(self, depth, guest):
        self.guest[depth + 1] = guest
        self.seated[guest] = True

    def undo(self, depth, guest):
        self.seated[guest] = False

    def complete(self, depth):
        return depth == self.n - 1

    def accept(self, depth):
        return self.complete(depth) and self.is_prime[self.guest[-1] + 1]

    def solution(self):
        return self.guest.tolist()

    def valid(self, guests):
        sums = [guests[seat - 1] + guests[seat] for seat in range(self.n)]
        return len(set(guests)) == self.n and all(self.is_prime[sums])
