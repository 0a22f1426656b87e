"""What a user can say about files, for the cases that the files leave open."""

from dataclasses import dataclass

from graphrec.errors import UsageError


@dataclass(frozen=True)
class FileOptions:
    """How to read files. What is not given is worked out from each file.

    Columns are named from a header, as in `"user=customer,item=sku"`, or in order, as in
    `"user,item,-,rating"`. `header` settles whether a first row without known names is a header.
    `scale` is the lowest and the highest rating allowed. `list_separator` makes lists of the item details
    that hold it, such as `Comedy|Drama`. `ignore_case` joins ids that differ only in letter case or
    Unicode form, under their commonest spelling.
    """

    ratings_columns: str | None = None
    trust_columns: str | None = None
    items_columns: str | None = None
    header: bool | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    scale: tuple[float, float] | None = None
    list_separator: str | None = None
    skip_bad_rows: bool = False
    ignore_case: bool = False

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"--decimal takes '.' or ',', but got {self.decimal!r}.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise UsageError(f"--date-order takes dmy or mdy, but got {self.date_order!r}.")
        if self.scale is not None and not self.scale[0] <= self.scale[1]:
            raise UsageError("--scale takes the lowest rating and then the highest, as in --scale 1 5.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(
                f"No encoding is called {self.encoding!r}. Use a name such as cp1251 or shift_jis."
            ) from None
