"""A study's figures are those of training and evaluating by hand."""

import pytest

import corefkit
from corefkit._runtime.plugins.registry import load_plugin_file, load_registry
from corefkit.scoring import score
from corefkit.study._planning.corpora import Split
from corefkit.study._planning.file import ALL, Size
from corefkit.study._planning.plan import plan_study
from corefkit.study._running.trials import tuning_trials

THRESHOLDS = [0.2, 0.4, 0.6]


@pytest.fixture
def by_hand(lab):
    registry = load_registry([load_plugin_file(lab.plugin)])

    def evaluation(settings, train=None, test=None, **options):
        train, test = train or lab.folder / "train.conllu", test or lab.folder / "dev.conllu"
        resolver = corefkit.train(
            train, lab.folder / "recipe.toml", settings=settings, registry=registry
        )
        return corefkit.evaluate(test, resolver, **options)

    return evaluation


def figures(scores):
    return {name: value for name, value in scores.asdict().items() if name != "signature"}


def documents(lab):
    return list(corefkit.read(lab.folder / "train.conllu"))


@pytest.mark.filterwarnings("ignore:.*the response has no chains")
@pytest.mark.parametrize(
    ("settings", "path", "values"),
    [
        ({"strategy": "best-first"}, "strategy.threshold", THRESHOLDS),
        ({"strategy": "ranking"}, "strategy.new_bias", [-1, 0, 1]),
        ({"strategy": "round-robin"}, "strategy.odds_00", [0.3, 1, 3]),
        (
            {
                "strategy": "round-robin",
                "strategy.anaphoricity_features": "plain",
                "strategy.anaphoricity": "ridge",
            },
            "strategy.anaphoricity_cost",
            [1, 9, 0.01],
        ),
    ],
)
def test_shared_predictions_change_no_score(lab, by_hand, settings, path, values):
    flags = [f"--set={key}={value}" for key, value in settings.items()]
    rows = lab.write(f"grid.{path} = {values}").run(*flags)
    assert len({str(row["scores"]) for row in rows}) > 1
    for row, value in zip(rows, values, strict=True):
        assert row["scores"] == figures(by_hand({**settings, path: value}).scores)


def test_excerpts_are_learned_from_as_in_train_and_are_not_scored(lab, by_hand):
    whole, cut = lab.write("grid.excerpts = [0, 12]").run()
    assert sum(cut["instances"].values()) > sum(whole["instances"].values())
    assert cut["scores"] == figures(by_hand({"excerpts": 12}).scores)
    tuned = 'name = "tuned"\ntune.strategy.threshold = [0.4, 0.6]'
    assert lab.write(tuned, top="tune_on = 2").scores("--set=excerpts=12")


def test_predicted_mentions_and_their_errors_are_those_of_evaluate(lab, by_hand):
    settings = {"mentions": "predicted", "detector.learner": "maxent", "selector": "window"}
    settings["selector.sentences"] = 1
    (row,) = lab.write('name = "one"').run(*(f"--set={k}={v}" for k, v in settings.items()))
    expected = by_hand(settings, errors=True)
    assert row["scores"] == figures(expected.scores)
    assert row["signature"] == expected.scores.signature
    for side, causes in row["mistakes"].items():
        table = expected.mistakes.table(side)
        assert causes == {cause: sum(kinds.values()) for cause, kinds in table.items()}
    assert row["mistakes"]["recall"]


def test_the_pronoun_task_and_the_scorers_rules_are_passed_on(lab, by_hand):
    assert lab.write('name = "one"', top='task = "pronouns"').scores() == [
        figures(by_hand({}, task="pronouns").scores)
    ]
    assert lab.write('name = "one"', top='singletons = "keep"\nmatch = "head"').scores() == [
        figures(by_hand({}, singletons="keep", match="head").scores)
    ]


def test_folds_are_scored_together_and_each_by_a_model_that_never_saw_it(lab, by_hand):
    (row,) = lab.write(
        'name = "one"', corpus='[corpora.all]\ntrain = "train.conllu"\nfolds = 3'
    ).run()
    key, responses = documents(lab), []
    for fold in range(3):
        rest = [document for number, document in enumerate(key) if number % 3 != fold]
        responses += by_hand({}, rest, key[fold::3]).responses
    assert row["documents"] == 6
    assert row["scores"]["conll"]["f1"] == pytest.approx(score(key, responses)["conll"].f1)


def test_numbered_folds_are_read_from_their_own_files(lab):
    for fold, (train, test) in enumerate([("train", "dev"), ("dev", "train")]):
        for name, source in (("a", train), ("b", test)):
            (lab.folder / f"{name}{fold}").write_bytes(
                (lab.folder / f"{source}.conllu").read_bytes()
            )
    lab.write('name = "one"', corpus='[corpora.c]\ntrain = "a{fold}"\ntest = "b{fold}"\nfolds = 2')
    assert lab.text(lab.run()[0]["predictions"]).count("#begin document") == 3 + 9


def test_cross_validation_chooses_what_is_best_on_held_out_training_documents(lab, by_hand):
    (row,) = lab.write(
        f'name = "one"\ntune.strategy.threshold = {THRESHOLDS}', top="tune_on = 3"
    ).run()
    key, found = documents(lab), {}
    for threshold in THRESHOLDS:
        responses = []
        for fold in range(3):
            rest = [document for number, document in enumerate(key) if number % 3 != fold]
            responses += by_hand({"strategy.threshold": threshold}, rest, key[fold::3]).responses
        found[threshold] = score(key, responses)["conll"].f1
        assert f"{found[threshold]:.2f}" in lab.text("tables/tuning.md")
    best = {"strategy.threshold": max(found, key=found.get)}
    assert (row["chosen"], row["scores"]) == ([best], figures(by_hand(best).scores))


def test_tuning_on_dev_follows_dev_and_not_the_test(lab, by_hand):
    key = documents(lab)
    corefkit.write(key[:6], lab.folder / "a.conllu")
    corefkit.write(key[6:], lab.folder / "b.conllu")
    corpus = '[corpora.c]\ntrain = "a.conllu"\ndev = "b.conllu"\ntest = "dev.conllu"'
    lab.write('name = "one"\ntune.learner.ridge = [100, 0.1]', top='tune_on = "dev"', corpus=corpus)
    assert lab.run()[0]["chosen"] == [{"learner.ridge": 0.1}]
    on_dev = by_hand({}, key[:6], key[6:]).scores["conll"].f1
    assert f"**{on_dev:.2f}**" in lab.text("tables/tuning.md")


def test_options_can_be_chosen_at_one_size_for_all(lab):
    top = "sizes = [4, 6, 9]\ntune_size = 4\ntune_on = 2"
    rows = lab.write(f'name = "one"\ntune.strategy.threshold = {THRESHOLDS}', top=top).run()
    assert lab.work["fit"] == 2 + 3
    assert rows[0]["chosen"] == rows[1]["chosen"] == rows[2]["chosen"]


def test_no_stage_of_a_tuning_trial_learns_chains_from_the_documents_that_judge_it(lab):
    lab.write(
        'name = "one"\nsizes = [6]\nstage_sizes.strategy = "all"\ntune.learner.ridge = [1, 2]'
    )
    plan = plan_study(lab.file, load_registry([load_plugin_file(lab.plugin)]), {}, {}, {})
    (split,) = plan.corpora[0].splits
    for trial in tuning_trials(plan, plan.runs[0], split, {}):
        assert len(trial.strategy_train) + len(trial.test) == 9
        assert not {*trial.test} & {*trial.train, *trial.strategy_train}
        assert not {*split.test} & {*trial.pool, *trial.test}


def test_sizes_are_nested_ranges_are_apart_and_the_seed_draws_them():
    split = Split(tuple("abcdefghijklmnopqrst"), (), ())
    five, ten, rest = ({*split.sample(Size.of(size), 0)} for size in (5, 10, "11-15"))
    assert (len(five), len(ten), len(rest)) == (5, 10, 5)
    assert five < ten and not ten & rest
    assert {*split.sample(Size.of(5), 1)} != five
    assert split.sample(ALL, 3) == split.sample(Size.of(50), 0) == split.train


def test_a_size_trains_on_that_many_documents_for_each_seed(lab):
    rows = lab.write('name = "one"', top="sizes = [4]\nseeds = [1, 2]").run()
    assert [(row["seed"], row["documents"]) for row in rows] == [(1, 4), (2, 4)]
    assert rows[0]["instances"] != rows[1]["instances"]
    one, two = (row["scores"]["conll"]["f1"] for row in rows)
    assert f"± {abs(one - two) / 2**0.5:.1f}" in lab.text("tables/scores.md")


def test_a_hidden_column_is_as_good_as_one_that_says_nothing(lab):
    twins = 'settings.strategy = {name = "round-robin", odds_00 = 0.5}'
    whole, hidden, blank = lab.write(
        f'name = "whole"\n{twins}\nablate_columns = ["agr*"]',
        f'name = "blank"\n{twins}\nsettings.features.plain.agreement = false',
    ).scores()
    assert whole != hidden == blank


def test_an_ablation_drops_a_featurizer_and_is_tested_against_its_whole(lab):
    both = 'name = "both"\nsettings.features = ["plain", "yang2005"]\nablate = ["yang2005"]'
    plain, whole, ablated = lab.write('name = "plain"', both).scores()
    assert whole != ablated == plain
    pairs = [(row["first"], row["second"]) for row in lab.results()["differences"]]
    assert pairs == [("plain", "both"), ("both", "both without yang2005")]


def test_a_misspelt_column_is_named_before_any_training(lab):
    result = lab.write('name = "one"\nablate_columns = ["agre"]').call()
    assert result.exit_code == 2 and "unknown column 'agre'; did you mean 'agree'?" in result.stderr
    assert lab.work.keys() == {"featurize"}  # of the sample documents


def test_a_selectors_evidence_counts_among_the_columns(lab):
    pruned = 'settings.selector = {name = "pruned", features = ["plain"], learner = "ridge"}'
    result = lab.write(f'name = "one"\n{pruned}\nablate_columns = ["coarse_*", "no"]').call()
    assert result.exit_code == 2 and "unknown column 'no'" in result.stderr


def test_an_outside_system_is_scored_and_tested(lab):
    _, perfect = lab.write('name = "ours"', 'name = "theirs"\noutput = "dev.conllu"').run()
    assert perfect["scores"]["conll"]["f1"] == 100
    assert (perfect["recipe"], perfect["training_seconds"]) == (None, None)
    (difference,) = lab.results()["differences"]
    assert (difference["second"], difference["wins"]) == ("theirs", 3)


def test_an_outside_system_is_read_with_its_own_options(lab):
    corefkit.write(corefkit.read(lab.folder / "dev.conllu"), path := lab.folder / "p.jsonlines")
    path.write_text(path.read_text().replace('"clusters"', '"clusters": [], "theirs"'))
    [row] = lab.write('name = "x"\noutput = "p.jsonlines"\nreader.clusters_field = "theirs"').run()
    assert row["scores"]["conll"]["f1"] == 100


def test_the_command_lines_corpus_replaces_the_files_and_shrinks_sizes_aloud(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    lab.write(
        'name = "one"',
        top='sizes = ["101-102", 100]',
        corpus='[corpora.g]\ntrain = "no"\ntest = "no"',
    )
    result = lab.call("--corpus", "mine=train.conllu,dev.conllu")
    assert (
        "only 9 training documents, so the size 101-102 becomes 8-9, 100 becomes all"
        in result.stderr
    )
    assert [(r["corpus"], r["documents"]) for r in lab.results()["runs"]] == [
        ("mine", 2),
        ("mine", 9),
    ]
