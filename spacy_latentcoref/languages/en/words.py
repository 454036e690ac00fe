"""The closed word classes of English, and the verb forms that no rule gives."""

import re

from spacy_latentcoref.languages.grammar import WordLists, Words
from spacy_latentcoref.languages.loader import data_of


def _words(text: str) -> Words:
    return frozenset(text.split())


THIRD_PERSON = _words("he him his she her hers it its they them their theirs 'em ’em em")
POSSESSIVES = _words("his hers its their theirs my mine your yours our ours thy thine")
SUBJECTS = _words("i you he she it we they")
PLURAL_PRONOUNS = _words("they them their theirs 'em ’em em")
SPEAKER_PRONOUNS = _words("i me my mine you your yours we us our ours thou thee thy thine")
REFLEXIVES = _words(
    "myself yourself himself herself itself themself ourselves yourselves themselves oneself"
)
DEMONSTRATIVES = _words("this that these those")
INDEFINITE_PRONOUNS = _words(
    """someone somebody something anyone anybody anything everyone everybody everything nobody
    nothing none whoever whatever who what which"""
)
# A phrase that starts with one of these picks out nothing that a pronoun could be swapped for.
QUANTIFIERS = _words("each every no any either neither which what whichever whose")
# But after "each party" or "any overtime", a text can go on with "that party".
DISTRIBUTIVES = _words("each any either")
# Nor does one that starts with one of these: "few people know that they snore".
PROPORTIONS = _words("not how few fewer most almost nearly hardly scarcely")
INDEFINITE_DETERMINERS = _words("a an some several many few various certain multiple numerous")
FOCUS_ADVERBS = _words("only even just also especially")
APPROXIMATORS = _words(
    "about around roughly approximately nearly almost some over under more less fewer than at "
    "least most up to"
)
AMOUNTS = _words("lot lots couple number bunch plenty")
SHARES = _words("half third quarter majority minority rest remainder percent % handful")
DETERMINERS = (
    _words("the another both all most such") | DEMONSTRATIVES | QUANTIFIERS | INDEFINITE_DETERMINERS
)
PREPOSITIONS = _words(
    """about above across after against along among around as at before behind below beneath
    beside between beyond by despite during except for from in inside into like near of off on
    onto outside over since through throughout to toward towards under until upon with within
    without"""
)
PARTICLES = _words("up down out off away back over around along home again")
CONJUNCTIONS = _words(
    "and or but nor so because if unless when while whether although though than how why where"
)
PLURAL_NOUNS = _words(
    """people police cattle children men women folk feet teeth geese mice oxen clergy personnel
    poultry livestock vermin criteria phenomena bacteria alumni fungi"""
)
# Their form does not show their number, so the pronoun decides.
INVARIANT_NOUNS = _words(
    """sheep deer fish aircraft species series offspring staff data media news physics politics
    economics mathematics linguistics genetics ethics athletics gymnastics measles mumps diabetes
    rabies herpes rickets shingles scabies"""
)

ADVERBS = (
    _words(
        """not n't n’t nt never always already just also still often sometimes seldom ever even now
    then soon once twice almost all both each too first long since yet somehow rather quite very
    so perhaps maybe indeed however therefore thus later again no longer sooner"""
    )
    | REFLEXIVES
)
LY_VERBS = _words("apply supply reply rely fly comply imply multiply rally bully tally ally")
LY_NOUNS = _words("family belly ally lily assembly butterfly jelly holly monopoly")
MODALS = _words("can ca cannot could may might must shall sha should will wo would ought did ai")
SINGULAR_AUXILIARIES = {"are": "is", "were": "was", "have": "has", "do": "does"}
AUXILIARIES = MODALS | _words("is was has does had") | frozenset(SINGULAR_AUXILIARIES)

# Irregular verbs whose past tense is also their participle, and differs from the base form.
_PAST_AND_PARTICIPLE = _words(
    """bent bled bound bought bred brought built burnt caught clung crept dealt dreamt dug fed
    felt fled flung fought found got had heard held hung kept knelt laid leapt learnt led left
    lent lit lost made meant met paid said sat sent shone shot slept slid sold sought sped spent
    spun stood struck stuck stung swept swung taught thought told understood wept won"""
)
PARTICIPLES = _PAST_AND_PARTICIPLE | _words(
    """arisen awoken beaten been begun bitten blown born borne broken chosen done drawn driven
    drunk eaten fallen flown forbidden forgiven forgotten frozen given gone gotten grown hidden
    known lain mistaken overtaken ridden risen rung seen shaken shown spoken sprung stolen
    slain smelt spelt spilt dwelt sewn sown mown proven striven shrunk slung stridden strung
    swollen trodden woven wrung sung sunk sworn swum taken thrown torn undertaken
    withdrawn woken worn written"""
)
PAST_TENSES = _PAST_AND_PARTICIPLE | _words(
    """arose ate awoke became began bit blew broke came chose drank drew drove fell flew forbade
    forgave forgot froze gave grew hid knew overtook ran rang rode rose sang sank saw shook spoke
    sprang stole swam swore threw took tore undertook was went withdrew woke wore wrote"""
)
# The participle is spelt like the base form.
UNCHANGING = _words(
    """become bet bid broadcast burst cast come cost cut fit hit hurt input knit let put quit read
    rid run set shed shut slit spit split spread sweat thrust wed wet beat"""
)
# These are not made of a prefix and one of the verbs above.
UNDERIVED = _words("befit beget beset outfit refit relent forfeit resent relit rebid unfit")
# Past forms that are also another verb's base form.
ALSO_BASE_FORMS = _words("wound ground fell saw lay bore")
BASE_FORMS_IN_ED = _words(
    """need feed bleed breed speed succeed proceed exceed heed embed shed red bed shred sled seed
    weed wed breastfeed overfeed indeed hundred naked wicked sacred rugged wretched beloved"""
)
# After "'s", these take "has": they have no passive.
PERFECT_PARTICIPLES = _words(
    """apologised apologized appeared arisen arrived become been come died disappeared emerged
    escaped existed fallen gone got gotten graduated had happened lasted laughed lived occurred
    quit rained remained replied resigned responded risen seemed slept snowed stayed stood
    succeeded swum tended traveled travelled vanished waited"""
)
# These do so where a person is the subject, except in the pairs.
ACTIVE_PARTICIPLES = _words(
    """agreed begun called changed cheated continued decided eaten failed flown forgotten grown
    visited heard improved joined learned learnt left managed moved offered passed phoned played
    promised recovered refused returned run rung said spoken started stopped struggled studied
    survived talked threatened tried walked wanted woken won worked written"""
)
PASSIVE_PAIRS = frozenset(
    tuple(pair.split())
    for pair in """left with, left to, left alone, wanted for, wanted in, wanted on, said to,
    tried for, moved to, called to, called upon, called on, talked into, spoken of, spoken for,
    heard to, written off, played as, stopped at, offered as""".split(",")
)
# After "'s" and with no object, these take "is": they describe a state, or are mostly passive.
STATE_PARTICIPLES = _words(
    """accused accustomed addicted admired allowed armed arrested assigned attached attracted
    banned based born aged believed blessed booked bored bound broken built buried caught charged
    closed committed connected covered credited crowded damaged dedicated described designed
    devoted disabled divorced done dressed drunk educated employed engaged exhausted expected
    experienced fed finished fired fixed focused forbidden forced gifted hated held hidden hired
    honored honoured hooked hurt inclined included injured insured intended interested invited
    involved known licensed liked listed located locked lost loved made married meant mistaken
    motivated needed obliged obsessed occupied opposed organised organized overwhelmed paid
    permitted prepared qualified regarded registered related relaxed remembered required respected
    retired scheduled seated seen separated set skilled stressed stuck suited supposed surrounded
    suspected suspended talented tempted thought tired torn trained trapped treated trusted used
    widowed worn wounded complicated composed equipped filled limited packed reserved situated
    stored sophisticated detailed advanced outdated overrated underrated crooked spelled spelt
    pronounced shaped powered owned fit wet"""
)
# So do these, and a clause may follow them.
FEELING_PARTICIPLES = _words(
    """alarmed amazed amused annoyed ashamed astonished concerned confused convinced delighted
    depressed determined devastated disappointed disgusted disturbed embarrassed excited fascinated
    flattered frightened frustrated horrified impressed irritated offended pleased puzzled relieved
    satisfied scared shocked surprised terrified thrilled troubled upset worried"""
)
# Their passive keeps an object.
TWO_OBJECT_PARTICIPLES = _words(
    """allowed appointed asked assigned assured awarded charged deemed denied elected fed fined
    forbidden given granted guaranteed handed informed offered owed paid permitted promised refused
    reminded sent served shown spared taught told voted warned"""
)
HAD_NOUNS = _words("idea choice time money right reason need intention business sense chance way")
MEASURES = APPROXIMATORS | _words("half now then")

# Verbs after which "her" may be an object although a noun follows.
PERCEIVING = _words(
    """see sees saw seen seeing watch watches watched watching hear hears heard hearing feel feels
    felt feeling notice notices noticed noticing observe observes observed observing overhear
    overhears overheard witness witnessed spot spots spotted"""
)
CAUSING = _words("let lets letting make makes made making help helps helped helping bid bade")
JUDGING = _words(
    """find finds found keep keeps kept think thinks thought consider considers considered call
    calls called name named leave leaves left drive drives drove want wants wanted"""
)
HAVING = _words("have has had having")
CATCHING = _words("catch catches caught find finds found keep keeps kept remember remembered")
PROVIDING = _words(
    "make makes made making get gets got getting pour poured fetch fetched order ordered"
)
OBJECT_PAIRS = frozenset(
    (verb, noun)
    for forms, noun in (
        ("keep keeps kept keeping", "company"),
        ("call calls called calling", "names"),
    )
    for verb in forms.split()
)
MOVING = _words(
    """take takes took taken taking bring brings brought bringing send sends sent sending drive
    drives drove driven driving walk walks walked walking follow follows followed carry carries
    carried escort escorted accompany accompanied lead leads led fly flew welcome welcomed"""
)
# These need someone who receives.
GIVING = _words(
    """give gives gave given giving owe owes owed wish wishes wished grant grants granted hand
    hands handed award awards awarded"""
)
# These may have someone.
HANDING = _words(
    """offer offers offered offering show shows showed shown showing send sends sent sending bring
    brings brought bringing lend lends lent pay pays paid paying teach teaches taught teaching tell
    tells told telling ask asks asked asking feed feeds fed feeding serve serves served buy buys
    bought buying sell sells sold promise promises promised deny denies denied refuse refused read
    reads reading write writes wrote cook cooked bake baked leave leaves left cost costs pass
    passes passed throw throws threw"""
)
MASS_NOUNS = _words(
    """access advice attention cash comfort confidence courage credit encouragement energy feedback
    freedom help information jewellery jewelry leave luck mail medicine money music news notice
    peace permission poetry power protection room shelter space strength support time trouble
    work"""
)
NOUNS_WITH_TO = _words("access directions instructions permission time leave orders tickets")
DESCRIBING_NOUNS = _words("safe sick rich cold warm mad quiet calm dead fat good ill poor red well")
_VERBS = data_of("en", "verbs")
INTRANSITIVE_NOUNS, TRANSITIVE_NOUNS = _words(_VERBS["intransitive"]), _words(_VERBS["transitive"])


def may_be_verb(noun: str) -> bool:
    return noun in INTRANSITIVE_NOUNS or noun in TRANSITIVE_NOUNS


# What stands right before or after a term where the text defines it, or gives it another name.
_NAMED = r"""(?:known\ as|referred\ to\ (?:\w+\ ){0,4}as|called|named|termed|dubbed|styled
    |abbreviated(?:\ as|\ to)?|defined\ (?:\w+\ )?as|short\ for|stands?\ for|means?|refers?\ to
    |denotes?|hereinafter|hereafter|henceforth|a\.?k\.?a\.?|[dfn]/[bk]/a|alias|née|i\.e\.
    |(?:trading|doing\ business)\ as|renamed|formerly)(?!\w)"""
BEFORE_TERM = re.compile(rf"\b(?:{_NAMED}|the\ (?:term|word|name|phrase))\W*$", re.I | re.X)
AFTER_TERM = re.compile(
    rf"""\W*(?:(?:is|are|was|were|s|shall|will|be|also|which|who|or|now|often|here|\w+ly|better
    |best|sometimes|otherwise)\ ){{0,4}}(?:{_NAMED}|(?:has|have)\ the\ (?:\w+\ )?meaning)""",
    re.I | re.X,
)
# After "made her" or "let her", these are verbs, though taggers take them for nouns.
REACTIONS = _words(
    """blush cringe cry feel frown gasp giggle go grin jump know laugh look scream shiver shudder
    sigh smile sneeze stay stop think tremble wait wince wonder worry"""
)
# After "'s", these take "is" even before a noun phrase.
NAMING_PARTICIPLES = _words("called named considered nicknamed titled entitled born aged")
# After "this", they mean the text itself, its author, or the item that it is explaining.
_TEXTS = _words(
    """agreement appendix article chapter clause contract court document flag guide licence license
    manual option page paper paragraph pep report rfc section switch"""
)
# They point at something in their own sentence, so a name goes without them.
POINTING_ADJECTIVES = _words("certain following particular given aforementioned")
LIKING = _words("like love hate dislike prefer enjoy fear admire")
# A preposition that takes a plain pronoun for its clause's subject: "took it with him".
ACCOMPANYING = _words("with behind around")

LEXICON = WordLists(
    pronouns=THIRD_PERSON | SPEAKER_PRONOUNS | REFLEXIVES | DEMONSTRATIVES | INDEFINITE_PRONOUNS,
    gendered_pronouns=_words("he him his himself she her hers herself"),
    speaker_pronouns=SPEAKER_PRONOUNS,
    coordinators=_words("and or &"),
    prepositions=PREPOSITIONS,
    genitives=_words("of"),
    relatives=_words("who whom whose which that where when"),
    determiners=DETERMINERS,
    definite_articles=_words("the"),
    possessive_markers=_words("'s ’s ' ’"),
    past_tenses=PAST_TENSES,
    always_capitalised=_words("I"),
    floating=_words("both all each alone too also himself herself itself themselves"),
    pointers=DEMONSTRATIVES | {"the"},
    self_references=frozenset(f"this {noun}" for noun in _TEXTS),
    passing=POINTING_ADJECTIVES
    | _words("other different entire whole single same similar previous good nice great wonderful"),
)
