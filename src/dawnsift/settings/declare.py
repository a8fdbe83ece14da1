"""The tools that settings are declared with.

pydantic checks a config against the declarations, but is imported only then. So jobs start
without it, and it need not be in their environments, or in the one that PolyChord was built in.
"""

import dataclasses
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, ClassVar, dataclass_transform, get_args

from dawnsift.errors import suggestion


class Group:
    """The base of every group of settings. A config may hold no key that its group lacks."""

    __slots__ = ()
    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    @classmethod
    def _refuse_unknown_keys(cls, written: Any) -> Any:
        known = [each.name for each in dataclasses.fields(cls)]
        for key in written if isinstance(written, dict) else ():
            if key not in known:
                raise UnknownKeyError(f"{key} is not a setting. {suggestion(key, known)}")
        return written

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core.core_schema import no_info_before_validator_function

        return no_info_before_validator_function(cls._refuse_unknown_keys, handler(source))


class UnknownKeyError(ValueError):
    """A key that is no setting. The message starts with that key."""


def setting(default: Any, meaning: str, unit: str = "", full_setting: str = "") -> Any:
    """Declare one setting of a group.

    Parameters
    ----------
    default : object
        Its value in the demo, or `REQUIRED` if it has none. A mapping is given as a function that
        makes it.
    meaning : str
        Whole sentences for the user. They appear in config.yaml, and on the page of settings.
    unit : str, optional
    full_setting : str, optional
        What the papers have, where the default is smaller than that or is synthetic.

    Examples
    --------
    >>> @group
    ... class Dish(Group):
    ...     diameter_m: Positive = setting(14, "The diameter of one dish.", "m")
    """
    described = {"description": meaning, "unit": unit, "full_setting": full_setting}
    if callable(default):
        return dataclasses.field(default_factory=default, metadata=described)
    return dataclasses.field(default=default, metadata=described)


REQUIRED = dataclasses.MISSING


@dataclass_transform(frozen_default=True)
def group[T](cls: type[T]) -> type[T]:
    """Make a frozen dataclass of a group of settings.

    It has slots, so that a setting which a job was not given is missing, and is not its default.
    """
    return dataclasses.dataclass(frozen=True, slots=True)(cls)


def _number(written: Any, check: Callable[[Any], float]) -> float:
    """YAML reads 1e-3 as text, and yes as true. A whole number stays whole, as it was written."""
    if isinstance(written, bool):
        raise ValueError("should be a number")
    try:
        written = float(written) if isinstance(written, str) else written
    except ValueError:
        raise ValueError("should be a number") from None
    number = check(written)
    return int(number) if number == int(number) else number


class Allowed:
    """Limits on a setting's value, to go into `Annotated` beside its type.

    Parameters
    ----------
    unique, ascending : bool
        What the entries of a list must be.
    **limits
        Any of pydantic's, such as `gt`, `le`, `multiple_of`, `min_length` and `pattern`.
    """

    def __init__(self, unique: bool = False, ascending: bool = False, **limits: Any) -> None:
        self._unique, self._ascending, self._limits = unique, ascending, limits

    def _in_order(self, values: tuple[Any, ...]) -> tuple[Any, ...]:
        if self._unique and len(set(values)) < len(values):
            raise ValueError("should hold no value twice")
        if self._ascending and any(low >= high for low, high in pairwise(values)):
            raise ValueError("should ascend")
        return values

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator, Field, WrapValidator

        more = WrapValidator(_number) if source in (int, float) else AfterValidator(self._in_order)
        return handler.generate_schema(Annotated[source, Field(**self._limits), more])


def _without_nulls(written: Any) -> Any:
    if not isinstance(written, dict):
        return written
    return {key: value for key, value in written.items() if value is not None}


class NullRemoves:
    """Marks a mapping from which a config removes an entry by setting it to null.

    What is left is checked as the type `checked_as`, or by default as its own.
    """

    def __init__(self, checked_as: type | None = None) -> None:
        self._checked_as = checked_as

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import BeforeValidator

        key, value = get_args(source)
        as_written = dict[key, value | None]  # type: ignore[valid-type]
        removal = BeforeValidator(_without_nulls, json_schema_input_type=as_written)
        return handler.generate_schema(Annotated[self._checked_as or source, removal])


Number = Annotated[float, Allowed()]
Positive = Annotated[float, Allowed(gt=0)]
NotNegative = Annotated[float, Allowed(ge=0)]
Fraction = Annotated[float, Allowed(gt=0, le=1)]
LogFraction = Annotated[float, Allowed(le=0)]  # log10 of a fraction
Count = Annotated[int, Allowed(ge=1)]
CountOrZero = Annotated[int, Allowed(ge=0)]
TwoOrMore = Annotated[int, Allowed(ge=2)]
Text = Annotated[str, Allowed(min_length=1)]
# A name becomes part of a path.
Name = Annotated[str, Allowed(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=64)]
Names = Annotated[tuple[Name, ...], Allowed(min_length=1, unique=True)]
Ascending = Annotated[tuple[Positive, ...], Allowed(min_length=2, ascending=True)]
