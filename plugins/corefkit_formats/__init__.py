"""Readers and writers for the formats of the field, and for documents as people save them."""

import corefkit
from corefkit_formats.conll import conll2012, conll2012_writer, corefud, corefud_writer
from corefkit_formats.display import html, pretty, tables
from corefkit_formats.documents import epub, mail, pdf, rtf, text, word
from corefkit_formats.records import csv_reader, csv_writer, e2e, gap, json_lines, tne
from corefkit_formats.standoff import (
    ace,
    brat,
    knowtator,
    label_studio,
    muc,
    webanno,
    webanno_writer,
)


@corefkit.hookimpl
def corefkit_readers() -> dict[str, type]:
    return {
        "ace": ace.AceReader,
        "brat": brat.BratReader,
        "conll2012": conll2012.Conll2012Reader,
        "corefud": corefud.CorefudReader,
        "csv": csv_reader.CsvReader,
        "docx": word.WordReader,
        "e2e": e2e.E2eReader,
        "epub": epub.EpubReader,
        "gap": gap.GapReader,
        "json": json_lines.JsonReader,
        "knowtator": knowtator.KnowtatorReader,
        "label-studio": label_studio.LabelStudioReader,
        "mail": mail.MailReader,
        "muc": muc.MucReader,
        "pdf": pdf.PdfReader,
        "rtf": rtf.RtfReader,
        "text": text.TextReader,
        "tne": tne.TneReader,
        "webanno": webanno.WebAnnoReader,
    }


@corefkit.hookimpl
def corefkit_writers() -> dict[str, type]:
    return {
        "brat": brat.BratWriter,
        "chunks": json_lines.ChunksWriter,
        "conll2012": conll2012_writer.Conll2012Writer,
        "corefud": corefud_writer.CorefudWriter,
        "csv": csv_writer.CsvWriter,
        "e2e": e2e.E2eWriter,
        "entities": tables.EntitiesWriter,
        "gap": gap.GapWriter,
        "html": html.HtmlWriter,
        "json": json_lines.JsonWriter,
        "label-studio": label_studio.LabelStudioWriter,
        "pretty": pretty.PrettyWriter,
        "quotations": tables.QuotationsWriter,
        "text": text.TextWriter,
        "webanno": webanno_writer.WebAnnoWriter,
    }
