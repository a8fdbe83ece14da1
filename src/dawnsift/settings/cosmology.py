"""The settings of the cosmology."""

from dataclasses import asdict, fields, replace
from functools import cache
from typing import Annotated, Literal

from dawnsift.core.cosmology import PLANCK_2018, Cosmology
from dawnsift.settings.declare import Allowed, Group, group, setting

OWN_VALUE = "null takes that of the named cosmology."


@cache
def _of_astropy(name: str) -> Cosmology:
    import astropy.cosmology

    named = getattr(astropy.cosmology, name)
    values = named.h, named.Om0, named.Ob0, named.meta["sigma8"], named.meta["n"]
    return Cosmology(*map(float, values))


@group
class CosmologySettings(Group):
    """A flat universe with no radiation, for the simulations and for every conversion to k."""

    name: Literal["Planck18", "Planck15", "Planck13", "WMAP9", "WMAP7", "WMAP5"] | None = setting(
        None, "One of astropy's cosmologies. null takes Planck 2018's values as 21cmFAST has them."
    )
    h: Annotated[float, Allowed(ge=0.4, le=1)] | None = setting(
        None, f"The Hubble constant. {OWN_VALUE}", "100 km/s/Mpc"
    )
    omega_matter: Annotated[float, Allowed(ge=0.1, le=1)] | None = setting(
        None, f"The density of all matter today, over the critical density. {OWN_VALUE}"
    )
    omega_baryon: Annotated[float, Allowed(ge=0.01, lt=0.1)] | None = setting(
        None, f"The same, of the baryons. {OWN_VALUE}"
    )
    sigma_8: Annotated[float, Allowed(ge=0.4, le=1.5)] | None = setting(
        None, f"The rms linear overdensity today, in spheres of radius 8 Mpc/h. {OWN_VALUE}"
    )
    tilt: Annotated[float, Allowed(ge=0.7, le=1.3)] | None = setting(
        None, f"The spectral index of the primordial power spectrum. {OWN_VALUE}"
    )

    @property
    def universe(self) -> Cosmology:
        """The named cosmology, with any values that are set here in place of its own."""
        given = {each.name: getattr(self, each.name) for each in fields(Cosmology)}
        if None not in given.values():  # as it is once `filled`, so that no job imports astropy
            return Cosmology(**given)
        named = _of_astropy(self.name) if self.name else PLANCK_2018
        return replace(named, **{key: value for key, value in given.items() if value is not None})

    def filled(self) -> "CosmologySettings":
        """The same settings, with every value written out."""
        return replace(self, **asdict(self.universe))
