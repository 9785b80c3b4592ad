"""Ratings and mixtures from a table of `points[i, j]`: the share that row i takes from column j."""

import numpy as np

from armsrace import Floats

ELO_PER_LOGIT = 400 / np.log(10)
_PRIOR_WIDTH = 10  # logits. It only keeps the ratings of the unbeaten finite.


def elo(points: Floats, games: int = 1) -> tuple[Floats, Floats]:
    """The rows' and the columns' Bradley-Terry ratings, on the Elo scale and with a mean of 0."""
    from scipy import optimize, special

    rows = len(points)

    def cost(ratings: Floats) -> tuple[float, Floats]:
        leads = ratings[:rows, None] - ratings[rows:]
        misfit = games * (np.logaddexp(0, leads) - points * leads).sum()
        surprise = games * (special.expit(leads) - points)
        slope = np.append(surprise.sum(axis=1), -surprise.sum(axis=0))
        return misfit + ratings @ ratings / _PRIOR_WIDTH**2 / 2, slope + ratings / _PRIOR_WIDTH**2

    start = np.zeros(sum(points.shape))
    fitted = optimize.minimize(cost, start, jac=True, method="L-BFGS-B", tol=1e-12).x
    ratings = ELO_PER_LOGIT * (fitted - fitted.mean())
    return ratings[:rows], ratings[rows:]


def nash(points: Floats) -> tuple[Floats, Floats, float]:
    """The mixtures of rows and of columns that nothing here exploits, and the rows' value."""
    from scipy import optimize

    rows, columns = points.shape
    # The unknowns are the rows' weights and the value. The columns' weights are the duals.
    solved = optimize.linprog(
        np.append(np.zeros(rows), -1),
        A_ub=np.column_stack([-points.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[np.append(np.ones(rows), 0)],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    return abs(solved.x[:rows]), abs(solved.ineqlin.marginals), float(solved.x[-1])
