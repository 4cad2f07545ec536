"""What callers may send. The console's forms and the API share these rules."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from models.verdict import CATEGORIES, SEVERITIES
from review.records import Action, Filter, State
from review.web.accounts import Preferences, Role, Theme, User

if TYPE_CHECKING:
    Category = str
    Severity = str
else:
    Category = Literal[CATEGORIES]
    Severity = Literal[SEVERITIES]

Id = Annotated[str, Field(min_length=1, description="A queue item's `id`.")]
Words = Annotated[str, Field(max_length=500)]
Limit = Annotated[int, Field(ge=1, le=500)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
Threshold = Annotated[float, Field(gt=0, le=1)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Fields(Input):
    """A form or a query string, where an empty field is one left out."""

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value != "" and name != "csrf"}


class Ruling(Input):
    action: Action
    note: str | None = None
    category: Category | None = Field(None, description="A correction of the model's category.")


class Search(Fields):
    state: State | Literal["decided"] = Field("pending", description="`decided` is upheld or dismissed.")
    search: Words | None = Field(None, description="Part of the text or the id, in any case.")
    category: Category | None = None
    severity: Severity | None = None
    min_score: float = Field(0, ge=0, le=1)
    author: Words | None = None
    target: Words | None = None
    moderator: Words | None = Field(None, description="Who holds or decided the post.")
    case: Offset | None = None
    limit: Limit = 50
    cursor: str | None = Field(None, description="The `next` of the page before.")

    def filter_for(self, user: User) -> Filter:
        return Filter(without=user.preferences.without, **self.model_dump(exclude={"limit", "cursor"}))


class AuditSearch(Fields):
    moderator: Words | None = None
    limit: Limit = 50
    cursor: str | None = Field(None, description="The `next` of the page before.")


class Paging(Fields):
    limit: Limit = 50
    offset: Offset = 0


class Choices(Input):
    without: list[Category] = Field([], description="Categories to opt out of.")
    blur: bool = True
    shortcuts: bool = True
    theme: Theme = "system"

    def preferences(self) -> Preferences:
        return Preferences(tuple(sorted(set(self.without))), self.blur, self.shortcuts, self.theme)


class Named(Input):
    name: Words


class NewUser(Named):
    role: Role = "moderator"


class Author(Input):
    author: Words = Field(min_length=1)


class NewThreshold(Input):
    threshold: Threshold | None = Field(description="null goes back to the model's own.")


class Retention(Input):
    days: float
