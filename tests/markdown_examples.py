"""Parsing and running the fenced code blocks of Markdown pages."""

from sybil import Lexeme, Sybil
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser


def read_code_blocks(page, language):
    return [example.parsed for example in Sybil([CodeBlockParser(language)]).parse(page)]


def run_python_examples(page, spark, output_directory):
    """Run the Python blocks of `page` in one namespace, with paths under `out/` redirected to `output_directory`.

    Changing the working directory would not redirect the paths that the JVM resolves.
    """
    assert any("assert " in block for block in read_code_blocks(page, "python"))
    document = Sybil([PythonCodeBlockParser()]).parse(page)
    document.namespace["spark"] = spark
    for example in document:
        source = example.parsed
        example.parsed = Lexeme(source.replace('"out/', f'"{output_directory}/'), source.offset, source.line_offset)
        example.evaluate()
