"""What every sampler gives."""

from dataclasses import dataclass

import numpy as np

from dawnsift.core.units import Array


def effective_size(weights: Array) -> float:
    """Kish's effective number of samples, (sum w)^2 / sum w^2, for `weights` [sample]."""
    return float(weights.sum() ** 2 / np.sum(weights**2))


@dataclass(frozen=True)
class Result:
    """What a sampler gives: the evidence, and weighted samples of the posterior.

    Attributes
    ----------
    log_z, log_z_err : float
        The natural logarithm of the evidence, and its estimated error.
    samples : array [sample, parameter]
    weights : array [sample]
        They need not add up to one.
    log_like : array [sample]
        The natural logarithm of the likelihood.
    sampler : str
        The name of the sampler that made it.
    """

    log_z: float
    log_z_err: float
    samples: Array  # [sample, parameter]
    weights: Array
    log_like: Array
    sampler: str
    independent_samples: float | None = None  # if they are correlated, and so fewer than they seem
    stopped_after: int | None = None  # the calls made, if the bound on them ended the run

    @property
    def effective_samples(self) -> float:
        """The number of independent samples: the sampler's own estimate, or else Kish's."""
        return self.independent_samples or effective_size(self.weights)

    @property
    def best(self) -> Array:
        """The sample [parameter] that has the highest likelihood."""
        return self.samples[self.log_like.argmax()]

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """Draw equally weighted samples [count, parameter], with replacement."""
        return self.samples[
            rng.choice(len(self.weights), count, p=self.weights / self.weights.sum())
        ]

    def spread(self, count: int, keys: Array, rng: np.random.Generator) -> Array:
        """Draw equally weighted samples [count, parameter], stratified in two quantities.

        `keys` [2, sample] holds those quantities for every sample. The draws cover their
        distribution evenly, so averages that depend on them scatter less than with `draw`.
        """
        shares, strips = self.weights / self.weights.sum(), round(count**0.5)
        order = np.argsort(keys[0])
        strip = np.floor(strips * (shares[order].cumsum() - shares[order] / 2))
        order = order[np.lexsort((keys[1][order], strip))]
        spokes = (np.arange(count) + rng.random(count)) / count
        return self.samples[order[np.searchsorted(shares[order].cumsum()[:-1], spokes)]]
