"""The rules for whole arrays, and for NumPy's functions.

Any call can be left to NumPy (`asking`). The common ones also have native code, which takes only the cases that are
plain: it tests for anything that NumPy would round, order, report or refuse in a way of its own, and then asks NumPy.
"""
