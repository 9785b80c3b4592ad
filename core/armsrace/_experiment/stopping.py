"""Rules that end a run before its last generation."""

import attrs

from armsrace._engine.generation import Generation
from armsrace._settings import setting


@attrs.frozen
class Stop:
    """The run ends after the first generation in which any one of the rules holds."""

    win: bool = setting(False, "A member wins a game that counts for it")
    fitness: float | None = setting(None, "A member's fitness is at least this")
    games: int | None = setting(None, "This many games have been played in all", minimum=1)
    role: str | None = setting(None, "Whose win or fitness it must be. Left out, anyone's")

    def reason(self, generation: Generation, games: int) -> str | None:
        """Why the run ends with `generation`, which brought its total to `games`, if it does."""
        for standing in generation.standings:
            if self.role in (None, standing.role):
                if self.win and standing.win_rate:
                    return f"the {standing.role} won"
                if self.fitness is not None and standing.best >= self.fitness:
                    return f"the {standing.role}'s fitness reached {self.fitness:g}"
        return self.spent(games)

    def spent(self, games: int) -> str | None:
        if self.games is not None and games >= self.games:
            return f"the budget of {self.games:,} games is spent"
        return None
