"""Maths as a tree of layout nodes, and how expressions and values become that tree."""
