"""What a new problem or text starts as. Each can be solved as it is, so that there is always a solution to look at."""

from decimal import Decimal
from typing import Any

from nbexplain.app.phrases import AppPhrases
from nbexplain.base.errors import fault


def blank(kind: str, wording: AppPhrases) -> dict[str, Any]:
    say = wording.say
    yes, no, target = say("new.yes"), say("new.no"), say("new.target")
    feature, first, second = say("new.feature", number=1), say("new.class", number=1), say("new.class", number=2)
    match kind:
        case "text":
            return {"text": say("new.text")}
        case "table":
            rows = [(feature, target), (yes, first), (yes, first), (no, first), (yes, second), (no, second)]
            return {"target": target, "table": "".join(f"{a},{b}\n" for a, b in rows), "query": {feature: yes}}
        case "stated":
            classes = {
                first: {"prior": Decimal("0.3"), "likelihoods": {feature: {yes: Decimal("0.8"), no: Decimal("0.2")}}},
                second: {"likelihoods": {feature: {yes: Decimal("0.1"), no: Decimal("0.9")}}},
            }
            return {"target": target, "classes": classes, "query": {feature: yes}}
    raise fault("", "app_stale")
