"""The errors that a user is meant to read."""

from app.schema import Shape


class Problem(Shape):
    loc: list[str | int]
    """The path to the field at fault."""
    msg: str


class Refusal(Exception):
    """A request that cannot be served. `field` is its dotted path, such as `params.alpha`; the message says why."""

    def __init__(self, field: str, message: str, status: int = 422) -> None:
        super().__init__(field, message, status)
        self.field = field
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"

    @property
    def problem(self) -> Problem:
        return Problem(loc=[*self.field.split(".")], msg=self.message)


class Busy(Exception):
    """The server could do it, but not now. It is no `Refusal`, since nothing is wrong with the request."""

    def __init__(self, needed: float = 0) -> None:
        super().__init__("The server is busy with other runs. Try again in a moment.")
        self.needed = needed
        """The bytes that were not free."""
