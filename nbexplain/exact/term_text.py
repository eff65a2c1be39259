"""One term r·√s·exp(q)·√πⁿ in the words that sympy has for it. To build and print it there takes ten times longer."""

from functools import cache
from math import gcd, isqrt

from sympy import primorial

from nbexplain.exact.closed import ClosedTerm

_LARGEST_PRIME = 2**15  # whose square is looked for under a root, as in sympy


def term_text(term: ClosedTerm) -> str | None:
    """None if it has π above the line or a bare e, which no density does."""
    coefficient, radicand, exponent, pi_roots = term
    if pi_roots > 0 or exponent == 1:
        return None
    # √(p/q) = √(pq)/q
    outside, inside = _without_squares(radicand.p * radicand.q)
    top, bottom = _reduced(abs(coefficient.p) * outside, coefficient.q * radicand.q)
    above = [
        str(top) if top != 1 else "",
        f"sqrt({inside})" if inside != 1 else "",
        f"exp({exponent.p}/{exponent.q})".replace("/1)", ")") if exponent.p else "",
    ]
    below = list(filter(None, [str(bottom) if bottom != 1 else "", _pi_text(-pi_roots)]))
    text = ("-" if coefficient.p < 0 else "") + ("*".join(filter(None, above)) or "1")
    if len(below) > 1:
        return f"{text}/({'*'.join(below)})"
    return "/".join([text, *below])


def _pi_text(roots: int) -> str:
    if roots <= 2:
        return {1: "sqrt(pi)", 2: "pi"}.get(roots, "")
    return f"pi**({roots}/2)" if roots % 2 else f"pi**{roots // 2}"


def _reduced(top: int, bottom: int) -> tuple[int, int]:
    common = gcd(top, bottom)
    return top // common, bottom // common


def _without_squares(number: int) -> tuple[int, int]:
    """a and b such that it is a²·b. Greatest common divisors find the small primes all at once."""
    outside, inside, rest = 1, 1, number
    primes = gcd(rest, _small_primes()) if rest > 1 else 1
    while primes > 1:
        rest //= primes
        twice = gcd(rest, primes)
        rest //= twice
        outside, inside = outside * twice, inside * (primes // twice)
        primes = gcd(rest, twice)
    root = isqrt(rest)
    return (outside * root, inside) if root * root == rest else (outside, inside * rest)


@cache
def _small_primes() -> int:
    return int(primorial(_LARGEST_PRIME, nth=False))
