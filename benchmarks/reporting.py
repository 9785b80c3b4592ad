"""One line for each figure, beside its limit."""


def report(what: str, value: float, limit: str = "", holds: bool = True) -> bool:
    print(f"{what:62} {value:8.2f}   {limit}{'' if holds else '   MISSED'}", flush=True)
    return holds
