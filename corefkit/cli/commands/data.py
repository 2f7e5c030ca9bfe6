"""`corefkit data`: the named corpora."""

from typing import Annotated

import typer

from corefkit.cli.messages import examples, say
from corefkit.cli.options import Plugins, with_groups

app = typer.Typer(
    name="data",
    help="List and download the open corpora.",
    epilog=examples("corefkit data list", "corefkit data fetch ontogum"),
)


@app.command("list", epilog=examples("corefkit data list"))
@with_groups
def list_corpora(plugins: Plugins) -> None:
    """Show each corpus with its splits, credit and licence, and whether it is here."""
    from corefkit._io.corpora import data_folder
    from corefkit._io.fetching import missing
    from corefkit._runtime.plugins.components import build
    from corefkit.contracts import Selection

    registry, root = plugins.registry, data_folder()
    for name in registry.names("corpus"):
        corpus = build(registry, "corpus", name)
        files = corpus.downloads()
        absent = len(missing(files, root))
        state = "fetched" if not absent else "not fetched" if absent == len(files) else "incomplete"
        print(f"{name}: {registry.find('corpus', name).summary}")
        details = {
            "splits": ", ".join(corpus.splits),
            "subsets": ", ".join(getattr(corpus, "subsets", ())),
            "variants": ", ".join(f"{name}.{one}" for one in getattr(corpus, "variants", ())),
            "credit": corpus.credit,
            "licence": corpus.licence(Selection(corpus.splits[0])),
            "files": f"{len(files)}, {sum(file.size for file in files) / 1e6:.1f} MB, {state}",
        }
        print("".join(f"  {key:9}{value}\n" for key, value in details.items() if value))
    print(f"The data folder is {root}; COREFKIT_DATA changes it.")


@app.command("fetch", epilog=examples("corefkit data fetch ontogum litbank"))
@with_groups
def fetch_corpora(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Corpora to download.")],
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Download from a served copy of a data folder."),
    ] = None,
    *,
    plugins: Plugins,
) -> None:
    """Download corpora into the data folder. A download that was cut off resumes."""
    from corefkit._io.corpora import data_folder
    from corefkit._io.fetching import fetch
    from corefkit._runtime.plugins.components import build
    from corefkit.contracts import Selection

    registry, root = plugins.registry, data_folder()
    corpora = {name: build(registry, "corpus", name.partition(":")[0]) for name in names}
    for name, corpus in corpora.items():
        files = corpus.downloads()
        count = fetch(files, root, mirror)
        say(f"{name}: {len(files)} files checked in {root}, {count} downloaded")
        say(f"{corpus.credit}. Licence: {corpus.licence(Selection(corpus.splits[0]))}")
