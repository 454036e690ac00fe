import json
import re

import pytest
from typer.testing import CliRunner

from spacy_latentcoref.cli import app


class Cli:
    def __call__(self, *arguments, code=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def error(self, *arguments):
        return self(*arguments, code=1).stderr


@pytest.fixture(scope="session")
def cli():
    return Cli()


@pytest.fixture
def conll(tmp_path):
    """Writes {name: "Mia=(1) lost her=(1) key"} as a CoNLL file, a sentence to a document."""

    def write(file, documents):
        lines = []
        for name, text in documents.items():
            lines.append(f"#begin document ({name}); part 000")
            for i, token in enumerate(text.split()):
                word, brackets = re.fullmatch(r"(.+?)(?:=([()|0-9]+))?", token).groups()
                lines.append(f"doc\t0\t{i}\t{word}\t{brackets or '-'}")
            lines += ["", "#end document"]
        path = tmp_path / file
        path.write_text("\n".join(lines) + "\n", "utf-8")
        return path

    return write
