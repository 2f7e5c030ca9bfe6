"""Files of awkward shapes, by name. Each function takes a count of words."""

import json

from odd_texts import prose


def json_array(words):
    return json.dumps([{"text": "Maria waved. Tom thanked her."}] * (words // 5))


def nested_mentions(words):
    """As deep as they may be, and each as long as the text."""
    clusters = [[[n, 2 * words - 1 - n]] for n in range(0, 400, 2)]
    return json.dumps({"text": "a " * words, "clusters": clusters})


def open_quotes(words):
    return "id,text\n" + 'a","b\n' * (words // 2)


def one_sentence(words):
    return "#begin document (a)\n" + "it\t(1)\n" * words + "#end document\n"


def one_branch(words):
    row = "{}\tit\tit\tPRON\t_\t_\t{}\tdep\t_\tEntity=(e1--1)\n"
    return "".join(row.format(n + 1, n) for n in range(words))


def one_line_of_sgml(words):
    tags = (f'<COREF ID="{n + 1}" REF="{n or 1}">it</COREF> ' for n in range(words))
    return f"<DOC>{''.join(tags)}</DOC>"


def one_paragraph(words):
    return " ".join(prose(words).replace("map", "*map* &amp; [key](a)").split())


def unclosed_tags(words):
    return "<div><b>word " * words


ALL = {
    "array.json": json_array,
    "nested.jsonl": nested_mentions,
    "quotes.csv": open_quotes,
    "sentence.conll": one_sentence,
    "branch.conllu": one_branch,
    "line.sgml": one_line_of_sgml,
    "paragraph.md": one_paragraph,
    "unclosed.html": unclosed_tags,
}
