"""Find a task of LegalBench, as its repository and its Hugging Face data set lay them out."""

from collections.abc import Iterator

from normas.benchmarks.fields import Row, read_rows
from normas.benchmarks.setup import Setup
from normas.errors import NormasError

LABEL = ("label", "answer")
CREDIT = "From LegalBench (Guha et al., arXiv 2308.11462; CC BY 4.0)"


def read_task(setup: Setup, task: str) -> Iterator[tuple[str, str, Row]]:
    """Each test row of the folders whose names match `task`, with its folder's name and its id."""
    source = (
        f"Download data/{task}/test.tsv from https://huggingface.co/datasets/nguha/legalbench, "
        "and give the file, or a folder that holds it, as --data."
    )
    files = setup.find("test.tsv", source)
    # In the whole of LegalBench every task has such a file.
    own = [each for each in files if each.absolute().parent.match(task)]
    if not own and len(files) > 1:
        raise NormasError(f"{setup.data}: none of its tasks is called {task}. {source}")
    for path in own or files:
        folder = path.absolute().parent.name
        for number, row in enumerate(read_rows(path, ["text"], LABEL), 1):
            yield folder, f"{folder}/{number}", row
