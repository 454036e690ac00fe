"""What an entity is called, given the right clusters."""

import pytest
import spacy

from spacy_latentcoref.output.view import CorefView
from tests.output.marked import view_of

PLAIN = " [Lund]1 sat." * 12
NAMES = [
    # The form that the text uses most, or the full name that it shortens
    ("[Ida Lund]1 came." + PLAIN, "Ida Lund"),
    (PLAIN + " We saw [Ida Lund]1.", "Lund"),
    ("[Lund]1 sat. We saw [Ida Lund]1. [Lund]1 rose.", "Ida Lund"),
    ("[Inés Ibáñez]1 came. [Ibanez]1 sat. [Ibanez]1 rose.", "Inés Ibáñez"),
    ("[Robert Lund]1 came. [Bob]1 sat. [Bob]1 rose.", "Robert Lund"),
    ("[Mrs. Lund]1 sat. [Miss Lund]1 ate. [Mrs. Lund]1 rose.", "Mrs. Lund"),
    ("[Ida Marie Lund]1 came. [Ida Lund]1 sat. [Ida Lund]1 rose.", "Ida Lund"),
    ("[The World Food Council]1 met. [The WFC]1 voted. [The WFC]1 left.", "the World Food Council"),
    ("We saw [the real Norway]1. [Norway]1 is cold. [Norway]1 is big.", "Norway"),
    ("[A young girl]1 came." + " [The girl]1 sat." * 8, "the girl"),
    # What is no part of a name
    ("“[Dear Ida]1,” it began. [She]1 read on.", "Ida"),
    ("[Poor Oskar]1 fell. [He]1 wept.", "Oskar"),
    ("We met [old Mr. Lund]1. [He]1 waved.", "Mr. Lund"),
    ("We met [Little Richard]1. [He]1 waved.", "Little Richard"),
    ("It was [I. Mr. Lund]1 knew. [He]1 waved.", "Mr. Lund"),
    ("We met [Mrs. Dr. Lund]1. [She]1 waved.", "Mrs. Dr. Lund"),
    ("[Part Three\n\nOskar]1 woke. [He]1 rose.", "Oskar"),
    ("[4. Oskar Lund]1 won. [He]1 rose.", "Oskar Lund"),
    ("We met [Henry VIII]1. [He]1 waved.", "Henry VIII"),
    ("That[’s Oskar]1. [He]1 waved.", "Oskar"),
    ("[•Oskar]1 won. [He]1 rose.", "Oskar"),
    ("We met [Oskar Lund²]1 today. [He]1 rose.", "Oskar Lund"),
    ("[Ida]2 sued [[her]2 ex]1-boss. [He]1 paid.", "Ida's ex-boss"),
    ("A [Paris]1-based firm loves [the city]1.", "Paris"),
    ("[lol oskar]1 said [he]1 was late", "oskar"),
    ("[MARGARET SWORE]1. [SHE]1 HAD LOST THE KEYS.", "Margaret"),
    ("WE ALL KNOW THAT [MARGARET ROSE]1 IS HERE. [SHE]1 WAVED.", "Margaret Rose"),
    ("We met Miss\n[Lund]1 today. [She]1 waved.", "Miss Lund"),
    ("We met [the Chief Financial Officer, Ida Lund]1. [She]1 waved.", "Ida Lund"),
    ("[Veteran]1: Ida Lund. We heard [the Veteran]1. We paid [the Veteran]1.", "the Veteran"),
    ("We met [the Miss Lunds]1. [They]1 waved.", "the Miss Lunds"),
    ("[EDITH SWORE]1 [SHE]1 HAD LOST THE KEYS.", "Edith"),
    ("Police found [Oskar Lund Saturday]1. [He]1 was well.", "Oskar Lund"),
    ("We met [Joe Friday]1. [He]1 waved. We like [Joe Friday]1.", "Joe Friday"),
    ("We follow [Lund et al]1 here. [She]1 erred.", "Lund"),
    ("We met [the Old Man]1. [He]1 waved.", "the Old Man"),
    ("We met [Captain Lund]1. [Captain Lund]1 sat. Hail [Cap'n Lund]1!", "Captain Lund"),
    ("[CEO Dana Whitfield]1 spoke. [She]1 left.", "Dana Whitfield"),
    ("We met [Chief Executive Officer Dana Whitfield]1. [She]1 left.", "Dana Whitfield"),
    ("We met [Senator Whitfield]1. [She]1 left.", "Senator Whitfield"),
    ("“[Goodbye, Mia]1,” he said. [She]1 left.", "Mia"),
    ("We paid [our president and CEO, Ida Lund]1. [She]1 left.", "Ida Lund"),
    # What is part of one
    ("[WHO experts]1 met. [They]1 left.", "WHO experts"),
    ("[US officials]1 met on Monday. [They]1 left.", "US officials"),
    ("[US Supreme Court]1 rejects appeal. [It]1 said no.", "US Supreme Court"),
    ("[C#]1 is a language. [It]1 is fast.", "C#"),
    ("[Martin Reyes Sr.'s]1 car was red. [He]1 sold it.", "Martin Reyes Sr."),
    ("We sued [Norvik, Inc.]1 today. [It]1 paid.", "Norvik, Inc."),
    ("[Speaker 2]1 said that [she]1 was late.", "Speaker 2"),
    ("We use [dfu-util]1 here. [It]1 is old.", "dfu-util"),
    # The wording that tells
    ("We met [a clerk named Oskar]1. [He]1 waved.", "Oskar"),
    ("Open [the form]1. Close [the Form7 form]1. [It]1 is saved.", "the Form7 form"),
    ("[The server]1 fell. We mended [the mail server]1.", "the mail server"),
    ("We like [Norvik]1. [Norvik 2031]1 is out.", "Norvik"),
    ("I booked [a taxi for you]1. [It]1 is late.", "the taxi"),
    ("We store [data about you]1. [It]1 is safe.", "data about you"),
    ("We got [multiple requests]1. [They]1 failed.", "the requests"),
    ("We cite [Marsh et al]1. here, since [they]1 were first.", "Marsh et al."),
    ("We need [a certain state]1. [It]1 is rare.", "the state"),
    ("We read [all later arguments]1. [They]1 are files.", "the later arguments"),
    ("We use [a tool such as a saw]1. [It]1 is sharp.", "the tool"),
    ("We call [the http(s) methods]1. [They]1 fail.", "the http(s) methods"),
    ('We met [the "Sea Folk]1" there. [They]1 sail.', "the Sea Folk"),
    ("Get [the `glim package]1 now`. [It]1 is small.", "the glim package"),
    ("Run [the new binary]1. Stop [the new test binary]1.", "the new test binary"),
    ("They sell [free software]1. We change [the software]1.", "the free software"),
    ("This is [a young male]1 with a cough. [He]1 smokes.", "the young male"),
    ("[[Ida Lund]2 and [her]2 son]1 came. [They]1 sat.", "Ida Lund and her son"),
    ("(7) [The Tenant]1 pays [its]1 rent.", "the Tenant"),
    ("[Volume License customers]1 pay less. [They]1 know it.", "Volume License customers"),
    ("We keep [the library API]1 small. [It]1 is stable.", "the library API"),
    ("[Glim Python API library]1\n\nWe wrote [the library]1.", "the Glim Python API library"),
    ("[Tar]1 reads a file. [It]1 exits, and tar says why.", "tar"),
    # No name at all
    ("“[Goodbye]1,” he said. [She]1 left.", None),
    ("We read Lund et [al's paper]1. [It]1 is long.", None),
    ("We follow Lund [et al]1. here. [They]1 erred.", None),
    ("[One]1 of us left. [She]1 ran.", None),
    ("Yes, [Sir]1. [He]1 nodded.", None),
    ("[Mrs.]1 and Mr. Lund came. [She]1 sat.", None),
    # Defined terms
    ("[Tenant]1 shall pay [its]1 rent.", "Tenant"),
    ("[Licensed Software]1 keeps [its]1 notices.", "Licensed Software"),
    ("[Equipment]1 is insured. We own the Equipment and keep [it]1.", "Equipment"),
    ("[Water]1 is scarce, and we need [it]1.", "water"),
]


@pytest.mark.parametrize(("marked", "name"), NAMES)
def test_name(parser, marked, name):
    assert view_of(parser, marked.strip()).clusters[0].name == name


def test_one_of_a_group_owns_nothing_by_name(parser):
    view = view_of(parser, "[One of the twins]1 sold [his]1 bike. [He]1 walks.")
    assert view.resolve().text == "One of the twins sold his bike. One of the twins walks."


def test_aliases_are_the_proper_names_most_used_first(parser):
    marked = "[Ida Lund]1 came. [Miss Lund]1 sat. [Poor Ida]1! [Ida's]1 hat fell. [The girl]1 wept."
    assert view_of(parser, marked).clusters[0].aliases == ["Ida", "Ida Lund", "Miss Lund"]


def test_a_word_that_ran_into_a_name_makes_no_alias(parser):
    marked = "We saw [Smith]1. " * 31 + "[Whereupon Smith]1 rose. We thanked [Oskar Smith]1."
    assert view_of(parser, marked).clusters[0].aliases == ["Smith", "Oskar Smith"]


def test_a_wifes_name_is_no_alias_of_her_husband(parser):
    marked = "[Oskar Lund]1 sat. [He]1 ate. [He]1 rose. [He]1 left. We like Mrs. [Oskar]1."
    assert view_of(parser, marked).clusters[0].aliases == ["Oskar Lund"]


def test_a_relatives_name_is_no_alias(parser):
    marked = (
        "[Martin Paul Reyes]1 left. His father, [Paul Reyes]1, wept. We wrote to [Martin Reyes]1."
    )
    assert view_of(parser, marked).clusters[0].aliases == ["Martin Paul Reyes", "Martin Reyes"]


def test_an_owner_is_named_up_to_its_head(parser):
    view = view_of(parser, "I rang [the owner of the shop]1. [He]1 said [his]1 van was late.")
    assert view.resolve().text.endswith("The owner of the shop said the owner's van was late.")


def test_a_subject_that_the_parser_cut_short_is_named_in_full(parser):
    doc = parser("Delta coding is a way to shrink a series. It saves space.")
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[10:11]]
    assert CorefView(doc).resolve().text.endswith("Delta coding saves space.")


def test_a_name_does_not_repeat_the_word_after_a_mention(parser):
    view = view_of(parser, "Open [the plugins folder]1. Close [the plugins]1 folder again.")
    assert view.resolve(nominals=True).edits == ()


def test_a_description_gets_the_term_that_it_stands_for(parser):
    view = view_of(parser, "Many suffer from [glaucoma]1. We can treat [the disease]1.")
    assert view.resolve(nominals=True).text.endswith("We can treat glaucoma.")


@pytest.mark.parametrize(
    ("marked", "last"),
    [
        ("We found [the cabin voice recorder]1. Test [the device]1.", "the cabin voice recorder."),
        ("He takes [steroids]1. Avoid [these medicines]1.", "Avoid steroids."),
        ("It has [hidden sections]1. Read [those sections]1.", "Read the hidden sections."),
        ("[Qantas]1 grew. [The company]1 flies far.", "Qantas flies far."),
        ("[The Beatles]1 met. [The band]1 played.", "The Beatles played."),
        ("Pick [a different board]1. Connect [the board]1.", "Connect the board."),
        ("We like [GNU Wget]1. We call [GNU]1 getopt functions.", "We call GNU getopt functions."),
    ],
)
def test_a_description_gets_only_words_that_tell(parser, marked, last):
    assert view_of(parser, marked).resolve(nominals=True).text.endswith(last)


FAR = "Read this. Then act. Then rest. "


@pytest.mark.parametrize(
    ("marked", "confidence", "written"),
    [
        ("Open [a web browser]1. Close [the browser]1.", 0.55, ["the web browser"]),
        ("Open [a web browser]1. Close [the browser]1.", 0.4, []),
        ("Open [an old browser]1. Close [the browser]1.", 0.55, []),
        (FAR + "See [the --force option]1. We added [this option]1.", 0.9, []),
        (FAR + "See [the --force option]1. We added [the option]1.", 0.9, ["the --force option"]),
        ("[The Glim License]1 is short. Accept [this License]1.", 0.9, ["the Glim License"]),
        ("We ship [Python 3]1. We like [Python]1.", 0.9, []),
        ("We ship [Python 3]1. We like [Python]1.", 1.0, ["Python 3"]),
        ("We run [the Affiliate Program]1. We pay [the Affiliate]1.", 0.9, []),
    ],
)
def test_the_wording_decides_how_safe_a_link_is(parser, marked, confidence, written):
    view = view_of(parser, marked, antecedents=[-1, 0], confidences=[None, confidence])
    for text in (
        view.resolve(nominals=True, threshold=0.66),
        view.chunks("sentence", threshold=0.66)[-1],
    ):
        assert [edit.replacement for edit in text.edits] == written


def test_a_pronoun_gets_the_short_name_if_the_full_one_is_not_sure(parser):
    marked = "[Ana Ruiz]1 won. We met [Ruiz]1. [She]1 smiled."
    view = view_of(parser, marked, antecedents=[-1, 0, 1], confidences=[None, 0.8, 0.8])
    assert view.resolve(threshold=0.7).text.endswith("Ruiz smiled.")
    assert view.resolve(threshold=0.6).text.endswith("Ana Ruiz smiled.")


@pytest.mark.parametrize(("threshold", "written"), [(0.4, "The Orbit Pro"), (0.6, "It")])
def test_a_pronoun_gets_the_name_or_stays_and_is_never_vague(parser, threshold, written):
    marked = "We tried [the Orbit Pro]1. We like [the machine]1. [It]1 is thin."
    view = view_of(parser, marked, antecedents=[-1, 0, 1], probabilities=[None, 0.5, 0.99])
    assert view.resolve(threshold=threshold).text.endswith(f"machine. {written} is thin.")


def test_a_stored_name_overrules_the_text(parser):
    view = view_of(parser, "[Big North]1 grew. [It]1 hired.", name="Norvik")
    assert (view.clusters[0].name, view.resolve().text) == (
        "Norvik",
        "Big North grew. Norvik hired.",
    )


@pytest.mark.parametrize(
    ("marked", "kind", "gender"),
    [
        ("[Robin Lund]1 came. [She]1 sat.", "person", "feminine"),
        ("[Maria Lund]1 came. We like [Maria Lund]1.", "person", None),
        ("[Mr. Lund]1 came. We like [Lund]1.", "person", "masculine"),
        ("[The widow]1 came. We like [the widow]1.", "person", "feminine"),
        ("[The doctor]1 came. [He]1 sat. [She]1 rose.", "person", None),
        ("[The farmers]1 sold [their]1 land.", "person", "plural"),
        ("[The company]1 cut [its]1 prices.", "organisation", "neuter"),
        ("We like [General Motors]1 and [its]1 cars.", "organisation", "neuter"),
        ("We live in [Oslo]1. [The city]1 is cold.", "place", None),
        ("[The explosion]1 woke us. [It]1 was loud.", "event", "neuter"),
        ("[The key]1 fell. [It]1 broke.", "thing", "neuter"),
        ("[A greyhound]1 came. [She]1 sat.", "thing", "feminine"),
        ("[The robin]1 sang." + " [He]1 flew." * 40, "thing", "masculine"),
        ("[Robin]1 sang." + " [He]1 sat." * 3, "person", "masculine"),
        ("We met [the Duchess]1. [She]1 sat. We left [the Duchess]1.", "person", "feminine"),
        ("[Laura and Peter]1 farm. We like [Laura and Peter]1.", None, "plural"),
        ("[Monday]1 came, and [it]1 was cold.", None, "neuter"),
        ("[They]1 sold [their]1 land.", None, "plural"),
        ("We enabled [SSL]1 on the server. [It]1 needs a certificate.", "thing", "neuter"),
        (
            "[OpenAI]1 hired staff. [The company]1 said that [it]1 would grow.",
            "organisation",
            "neuter",
        ),
        ("Sales rose in [2001]1. We recall [2001]1.", None, None),
        ("We paid [Tessaly GmbH]1. We sued [Tessaly]1.", "organisation", None),
    ],
)
def test_type_and_gender(parser, marked, kind, gender):
    (cluster,) = view_of(parser, marked)
    assert (cluster.type, cluster.gender) == (kind, gender)


def test_a_corpus_label_gives_the_type(parser):
    view = view_of(parser, "[Oslo]1 won. [It]1 cheered.")
    view.doc.spans["coref_clusters_1"] = [view.doc.char_span(0, 4, label="organization")]
    assert view.clusters[0].type == "organisation"


def test_grammatical_gender_makes_no_person():
    marked = "[Der Xylt]1 fiel. [Er]1 brach."
    (cluster,) = view_of(spacy.blank("de"), marked, types=["noun", "pronoun"])
    assert (cluster.type, cluster.gender) == (None, "masculine")


MARRIED = "[Ida]2 met [Bo]3. [They]1 wed. [Their]1 son is two."


def test_a_plural_is_named_after_its_members(parser):
    view = view_of(parser, MARRIED, members=[2, 3], members_probability=0.8)
    they, ida, bo = view.clusters
    assert (they.members, ida.members, they.name) == ([ida, bo], [], "Ida and Bo")
    assert view.to_json()["clusters"][0]["members"] == [2, 3]
    assert view.resolve(threshold=0.7).text.endswith("Ida and Bo wed. Ida and Bo's son is two.")
    assert view.resolve(threshold=0.9).edits == ()


@pytest.mark.parametrize("members", [[2, 9], [1, 2], [2], [2, 2]])
def test_a_plural_is_never_named_after_some_of_its_members(parser, members):
    assert view_of(parser, MARRIED, members=members).resolve().edits == ()


def test_a_plural_stays_if_a_member_has_no_name(parser):
    assert view_of(parser, "[She]2 met [Bo]3. [They]1 wed.", members=[2, 3]).resolve().edits == ()
