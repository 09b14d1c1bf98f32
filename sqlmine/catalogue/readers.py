"""Functions that read other miners' file formats."""

from sqlmine.declaration import FilePath, Function, Parameter

READ_FIMI = Function(
    name="read_fimi",
    summary="Read a FIMI file, one basket of integers a line, as an item table.",
    details="The file may be gzipped, and its line ends must be of one kind. "
    "An empty line is a transaction with no items.",
    template="readers/fimi.sql",
    parameters=(Parameter("path", FilePath(), "The file.", required=True),),
    columns={"tid": "The line number, from 1.", "item": "The item, or NULL on an empty line."},
    example="FROM read_fimi('baskets.dat')",
)

FUNCTIONS = (READ_FIMI,)
