"""What all parameter sections share."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Profile = Literal["quick", "full"]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


def check_name(name: str) -> str:
    # DVC skips or misreads other names in `foreach`; YAML reads the reserved words as values.
    plain = name.isascii() and name[:1].isalpha() and name.replace("_", "").replace("-", "").isalnum()
    if not plain or name.lower() in {"true", "false", "null", "summary", "claims"}:
        raise ValueError(
            f"'{name}' cannot be a name. Start with a letter, use only letters, digits, '_' and '-', "
            "and avoid true, false, null, summary and claims."
        )
    return name


Name = Annotated[str, AfterValidator(check_name)]
