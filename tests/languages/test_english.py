"""English rewriting given the right clusters. The commonest kinds are in tests/behaviour."""

import pytest
import spacy

from tests.output.marked import view_of

# Right even without a tagger or parser.
BY_WORDS = [
    # "'s" and "'d"
    ("[Ada]1 rang. [She]1's lost the key.", "Ada rang. Ada has lost the key."),
    ("[Ada]1 rang. [She]1's lost.", "Ada rang. Ada is lost."),
    ("[Ada]1 rang. [She]1's already left.", "Ada rang. Ada has already left."),
    ("[Ada]1 rang. [She]1's not coming.", "Ada rang. Ada is not coming."),
    ("[Ada]1 rang. [She]1's not disturbed.", "Ada rang. Ada is not disturbed."),
    ("[Ada]1 rang. [She]1's very flattered.", "Ada rang. Ada is very flattered."),
    ("[Ada]1 rang. [She]1's got time.", "Ada rang. Ada has got time."),
    ("[Ada]1 rang. [She]1's loved by all.", "Ada rang. Ada is loved by all."),
    ("[Ada]1 rang. [She]1's tired this week.", "Ada rang. Ada is tired this week."),
    ("[Ada]1 rang. [She]1's decided to stay.", "Ada rang. Ada has decided to stay."),
    ("[Ada]1 rang. [She]1's supposed to stay.", "Ada rang. Ada is supposed to stay."),
    ("[Ada]1 rang. [She]1's worried that we left.", "Ada rang. Ada is worried that we left."),
    ("[Ada]1 rang. [She]1's never visited.", "Ada rang. Ada has never visited."),
    ("[Ada]1 rang. [She]1's just called.", "Ada rang. Ada has just called."),
    ("[The cat]1 is here. [It]1's called Tom.", "The cat is here. The cat is called Tom."),
    ("[The cup]1 is new. [It]1's made of tin.", "The cup is new. The cup is made of tin."),
    ("[The cup]1 is new. [It]1's red.", "The cup is new. The cup is red."),
    ("[Ada]1 rang. [She]1'd better hurry.", "Ada rang. Ada had better hurry."),
    ("[Ada]1 rang. [She]1'd, of course, left.", "Ada rang. Ada had, of course, left."),
    ("[Ada]1 rang. [She]1'd a plan.", "Ada rang. Ada had a plan."),
    ("[Ada]1 rang. [She]1'd rather walk.", "Ada rang. Ada would rather walk."),
    ("[Ada]1 rang. [She]1'd need a map.", "Ada rang. Ada would need a map."),
    ("[Ada]1 rang. [She]1'd never seen snow.", "Ada rang. Ada had never seen snow."),
    ("[Ada]1 rang. [She]1'd've come.", "Ada rang. Ada would have come."),
    ("[the kids]1 say [they]1re cold", "the kids say the kids are cold"),
    ("[THE KIDS]1 SAY [THEY]1'RE COLD", "THE KIDS SAY THE KIDS ARE COLD"),
    ("[ADA]1 SAYS [SHE]1’S COLD", "ADA SAYS ADA IS COLD"),
    ("Take [the bags]1 and load ['em]1.", "Take the bags and load the bags."),
    # Singular "they"
    ("[Kim]1 rang. Are [they]1 coming?", "Kim rang. Is Kim coming?"),
    ("[Kim]1 rang. Why don't [they]1 write?", "Kim rang. Why doesn't Kim write?"),
    ("[Kim]1 rang. Did [they]1 write?", "Kim rang. Did Kim write?"),
    ("[Kim]1 rang. [They]1 always worry.", "Kim rang. Kim always worries."),
    ("[Kim]1 rang. [They]1 go by bus.", "Kim rang. Kim goes by bus."),
    ("[Kim]1 rang. [They]1 like jazz.", "Kim rang. Kim likes jazz."),
    ("[Kim]1 rang. [They]1 went home.", "Kim rang. Kim went home."),
    ("[Kim]1 rang. [They]1 can't swim.", "Kim rang. Kim can't swim."),
    ("[Kim]1 rang. [They]1 weren't in.", "Kim rang. Kim wasn't in."),
    ("[Kim]1 rang. [They]1're ill.", "Kim rang. Kim is ill."),
    ("[Kim]1 rang. The snag is [they]1 work late.", "Kim rang. The snag is Kim works late."),
    ("[The police]1 rang. [They]1 have news.", "The police rang. The police have news."),
    ("[The Smiths]1 sold [their]1 car.", "The Smiths sold the Smiths' car."),
    ("[Kim]1 rang. [They]1 co-own it.", "Kim rang. Kim co-owns it."),
    ("[Kim]1 rang. [They]1 double-check it.", "Kim rang. Kim double-checks it."),
    ("[Kim]1 rang. [They]1 quiz me.", "Kim rang. Kim quizzes me."),
    # A singular name where the rest of the clause is plural
    ("[The couple]1 wed. [They]1 both work.", "The couple wed. They both work."),
    ("[The crew]1 came. [They]1 are all ill.", "The crew came. They are all ill."),
    ("[The team]1 won. [They]1 love each other.", "The team won. They love each other."),
    ("[The couple]1 wed. I like both of [them]1.", "The couple wed. I like both of them."),
    ("[Kim]1 rang. [They]1 are late, aren't [they]1?", "Kim rang. They are late, aren't they?"),
    (
        "[Kim]1 rang. [They]1 sing. Dogs bark, don't they?",
        "Kim rang. Kim sings. Dogs bark, don't they?",
    ),
    ("[Kim]1 rang. [They]1 have both keys.", "Kim rang. Kim has both keys."),
    # One full stop
    ("We like [Acme Inc.]1 and own [it]1.", "We like Acme Inc. and own Acme Inc."),
    ("We like [Acme Inc.]1 and own [it]1...", "We like Acme Inc. and own Acme Inc...."),
    ("We like [Acme Inc.]1 and own [it]1!", "We like Acme Inc. and own Acme Inc.!"),
    # "her" as an object or an owner
    ("[Ada]1 came. We made [her]1 laugh.", "Ada came. We made Ada laugh."),
    ("[Ada]1 came. We took [her]1 home.", "Ada came. We took Ada home."),
    ("[Ada]1 came. We asked [her]1 questions.", "Ada came. We asked Ada questions."),
    ("[Ada]1 came. I love [her]1 **new** hat.", "Ada came. I love Ada's **new** hat."),
    ("[Ada]1 came. I love [her]1 (old) coat.", "Ada came. I love Ada's (old) coat."),
    ("[Ada]1 came. I met [her]1 (briefly) today.", "Ada came. I met Ada (briefly) today."),
    ("[Ada]1 came. I told [her]1 so--twice.", "Ada came. I told Ada so--twice."),
    # Places where no name fits
    ("[Al]1 did it on [his]1 own.", "Al did it on his own."),
    ("[Al]1 did [his]1 best to win.", "Al did his best to win."),
    ("[Al]1 sold [his]1 own best-known work.", "Al sold Al's own best-known work."),
    ("[Al]1 sold [his]1 best-known work.", "Al sold Al's best-known work."),
    ("[The king]1 came. We saw [His]1 Majesty.", "The king came. We saw His Majesty."),
    ("[The boys]1 came. The two of [them]1 sang.", "The boys came. The two of them sang."),
    ("[The boys]1 came. Two of [them]1 sang.", "The boys came. Two of the boys sang."),
    ("[Not one guest]1 took [his]1 coat.", "Not one guest took his coat."),
    ("[Almost every guest]1 took [his]1 coat.", "Almost every guest took his coat."),
    ("[Few people]1 know that [they]1 snore.", "Few people know that they snore."),
    ("[Most people]1 think [they]1 are right.", "Most people think they are right."),
    ("[How many people]1 lost [their]1 jobs?", "How many people lost their jobs?"),
    ("[Neither Al nor Bo]1 took [their]1 car.", "Neither Al nor Bo took their car."),
    ("[The user]1 enters [his]1 or [her]1 code.", "The user enters his or her code."),
    ("[Ada]1 ([she]1/[her]1) spoke.", "Ada (she/her) spoke."),
    ("[Nobody]1 raised [their]1 hand.", "Nobody raised their hand."),
    ("[No pupil]1 raised [his]1 hand.", "No pupil raised his hand."),
    ("[Ada and Bo]1 came. Both of [them]1 sang.", "Ada and Bo came. Both of them sang."),
    ("[Ada]1 left, didn't [she]1?", "Ada left, didn't she?"),
    ("[Ada]1 sang. We gave [her]1 roses.", "Ada sang. We gave Ada roses."),
    ("[Ada]1 left. We gave [her]1 roses to Bo.", "Ada left. We gave Ada's roses to Bo."),
    # Names
    (
        "Add [one or more eggs]1 and beat [them]1.",
        "Add one or more eggs and beat one or more eggs.",
    ),
    ("I had [six figs]1 and ate [them]1 all.", "I had six figs and ate all the six figs."),
    ("I had [a cake]1 and ate [it]1 all.", "I had a cake and ate all the cake."),
    ("[More than 200 men]1 came. [They]1 sat.", "More than 200 men came. The men sat."),
    ("[At least two men]1 came. [They]1 sat.", "At least two men came. The men sat."),
    ("[Only one guest]1 came. [She]1 sat.", "Only one guest came. The guest sat."),
    ("[Even the king]1 wept. [He]1 left.", "Even the king wept. The king left."),
    ("[A man and a boy]1 came. [They]1 sat.", "A man and a boy came. The man and boy sat."),
    ("[A and B]1 meet, and we add [them]1.", "A and B meet, and we add A and B."),
    (
        "I met [the boys]1 and told [them]1 all about it.",
        "I met the boys and told the boys all about it.",
    ),
    (
        "I met [The King and Queen]1. [They]1 are old.",
        "I met The King and Queen. The King and Queen are old.",
    ),
    ("I got [an add-on]1 and use [it]1.", "I got an add-on and use the add-on."),
    ("I like [no-fly zones]1 and map [them]1.", "I like no-fly zones and map no-fly zones."),
    (
        "I read [A Room with a View]1 and like [it]1.",
        "I read A Room with a View and like A Room with a View.",
    ),
    ("[A lot of people]1 came. [They]1 sat.", "A lot of people came. The people sat."),
    ("[A few guests]1 came. [They]1 sat.", "A few guests came. The guests sat."),
    ("[Another man]1 came. [He]1 sat.", "Another man came. The other man sat."),
    ("[Both Ada and Bo]1 came. [They]1 sat.", "Both Ada and Bo came. Ada and Bo sat."),
    ("[Ada (9) and Bo (7)]1 came. [They]1 sat.", "Ada (9) and Bo (7) came. Ada and Bo sat."),
    ("[Ada's]1 dog bit [her]1.", "Ada's dog bit Ada."),
    ("[eBay]1 grew. [It]1 hired.", "eBay grew. eBay hired."),
    ("I met [van Dijk]1. [He]1 waved.", "I met van Dijk. Van Dijk waved."),
    ("I like [The Hague]1 and [its]1 parks.", "I like The Hague and The Hague's parks."),
    ("[My mother-in-law]1 lost [her]1 hat.", "My mother-in-law lost my mother-in-law's hat."),
    ("[Ada]1 read [her]1 “best” poem.", "Ada read Ada's “best” poem."),
    ("[THE MAYOR]1 QUITS TODAY\nWe asked [him]1.", "THE MAYOR QUITS TODAY\nWe asked the mayor."),
    # Pronouns inside names
    ("[[His]2 wife]1 met [[her]1 husband]2.", "His wife met her husband."),
    ("[[He]2 and Bo]1 left. I saw [them]1.", "He and Bo left. I saw them."),
    (
        "[Al]2 rang. [[He]2 and Bo]1 left. I saw [them]1.",
        "Al rang. Al and Bo left. I saw Al and Bo.",
    ),
    (
        "[The king]2 sold [[his]2 horse]1. [It]1 was old.",
        "The king sold the king's horse. The king's horse was old.",
    ),
    (
        '"[[My]2 uncle]1 is ill," said [Ada]2. We saw [him]1.',
        '"My uncle is ill," said Ada. We saw Ada\'s uncle.',
    ),
    ("Al: [My uncle]1 is ill.\nBo: Is [he]1 old?", "Al: My uncle is ill.\nBo: Is he old?"),
]


def _then(words):
    return "[Ada]1 rang. " + words.replace("She", "[She]1").replace(" her", " [her]1")


TWO_READINGS = [
    "She'd put the key back yesterday.",
    "She'd never come here.",
    "She'd read it.",
    "She'd overrun the limit.",
    "She'd wound it.",
    "She's given a book.",
    "She's told the truth.",
    "She's asked for help.",
    "She's worried the bus is late.",
    "She's killed in the second act.",
    "She's left with nothing.",
    "She's never satisfied.",
    "I saw her duck under the table.",
    "I watched her dance.",
    "We heard her singing.",
    "I saw her painting in the hall.",
    "We helped her cook.",
    "We made her captain.",
    "We showed her photos.",
    "We fed her dog biscuits.",
    "We gave her dog biscuits.",
    "We gave her money to buy it.",
    "We brought her tea.",
    "We made her tea.",
    "We had her book a room.",
    "We caught her smoking.",
    "We called her names.",
]
ONE_READING = {
    "She'd already put it back.": "Ada had already put it back.",
    "She'd rather put it back.": "Ada would rather put it back.",
    "She'd better put it back.": "Ada had better put it back.",
    "She'd rebuilt it.": "Ada had rebuilt it.",
    "She'd agreed.": "Ada had agreed.",
    "She'd repeat it.": "Ada would repeat it.",
    "She'd like that.": "Ada would like that.",
    "She's given me a book.": "Ada has given me a book.",
    "She's put the key back.": "Ada has put the key back.",
    "She's no idea.": "Ada has no idea.",
    "She's no fool.": "Ada is no fool.",
    "She's left-handed.": "Ada is left-handed.",
    "We gave her back the key.": "We gave Ada back the key.",
    "I saw her car.": "I saw Ada's car.",
    "I saw her face.": "I saw Ada's face.",
    "I heard her voice in the hall.": "I heard Ada's voice in the hall.",
    "I saw her open the door.": "I saw Ada open the door.",
    "I saw her face the crowd.": "I saw Ada face the crowd.",
    "I saw her standing by the door.": "I saw Ada standing by the door.",
    "I saw her duck's nest.": "I saw Ada's duck's nest.",
    "I like her dance.": "I like Ada's dance.",
    "We made her happy.": "We made Ada happy.",
    "We gave her hope.": "We gave Ada hope.",
    "We gave her red roses.": "We gave Ada red roses.",
    "We gave her mother a book.": "We gave Ada's mother a book.",
    "We told her friends.": "We told Ada's friends.",
    "We showed her passport.": "We showed Ada's passport.",
    "She showed her photos.": "Ada showed Ada's photos.",
}
BY_WORDS += [(_then(words), f"Ada rang. {words}") for words in TWO_READINGS]
BY_WORDS += [(_then(words), f"Ada rang. {resolved}") for words, resolved in ONE_READING.items()]

BY_PARSE = [
    (
        'We read [a "small device that sends a signal"]1. [It]1 was red.',
        'We read a "small device that sends a signal". The small device was red.',
    ),
    ('We sold [the 5" screen]1. [It]1 was red.', 'We sold the 5" screen. The 5" screen was red.'),
    (
        "[Ruth and Ada both]1 laughed. [They]1 left.",
        "Ruth and Ada both laughed. Ruth and Ada left.",
    ),
    ("[The cooks all]1 sang. [They]1 left.", "The cooks all sang. The cooks left."),
    ("[The mayor himself]1 came. [He]1 smiled.", "The mayor himself came. The mayor smiled."),
    ("[The best of all]1 came. [It]1 was red.", "The best of all came. The best of all was red."),
    (
        "We took [the road to the]1 coast. [It]1 was icy.",
        "We took the road to the coast. The road was icy.",
    ),
    (
        "[Ida]2 met [her]2 [ex-partner]1 at noon. [He]1 was late.",
        "Ida met Ida's ex-partner at noon. Ida's ex-partner was late.",
    ),
    ("We met [Ada]1 and Tom, and thanked [them]1.", "We met Ada and Tom, and thanked them."),
    ("[Paul]1 took the dog with [him]1.", "Paul took the dog with him."),
    ("[Paul]1 left. We went with [him]1.", "Paul left. We went with Paul."),
    ("Acme ships [goods]1 and insures [them]1.", "Acme ships goods and insures the goods."),
    ("[Each company]1 pays [its]1 costs.", "Each company pays that company's costs."),
    ("[Each guest]1 paid [his]1 bill.", "Each guest paid his bill."),
    ("Cut [any cables]1, as [they]1 hum.", "Cut any cables, as those cables hum."),
    (
        "[Files]1 made by zip are read if [they]1 have no files in them.",
        "Files made by zip are read if files have no files in them.",
    ),
    # Names that the tagger takes for other words, and the reverse
    ("[Anders]1 said [they]1 are late.", "Anders said Anders is late."),
    (
        "[Will and Pavel]1 run a shop. We like [them]1.",
        "Will and Pavel run a shop. We like Will and Pavel.",
    ),
    ("[Tessel]1 is big, and we like [it]1", "Tessel is big, and we like Tessel"),
    ("[Water]1 is scarce, and we need [it]1", "Water is scarce, and we need water"),
    ("[The will]1 lost [its]1 force.", "The will lost the will's force."),
    ("We saw [3M]1 today. [It]1 is big.", "We saw 3M today. 3M is big."),
    ("I want [the new iPhone]1. [It]1 is big.", "I want the new iPhone. The new iPhone is big."),
    ("[Dozens of fans]1 came. [They]1 sang.", "Dozens of fans came. Dozens of fans sang."),
    ("[One of the girls]1 left. [She]1 ran.", "One of the girls left. One of the girls ran."),
    ("[People who smoke]1 harm [their]1 lungs.", "People who smoke harm their lungs."),
    ("[Ada, 42, and Bo]1 left. I saw [them]1.", "Ada, 42, and Bo left. I saw Ada and Bo."),
    ("[She]1 is [Ada Lund]1, and [she]1 sings.", "She is Ada Lund, and Ada Lund sings."),
    ("[The couple]1 wed. [They]1 are doctors.", "The couple wed. They are doctors."),
    ("[Doctors]1 help. I like [them]1.", "Doctors help. I like doctors."),
    ("[McDonald's]1 grew last year. [It]1 hired.", "McDonald's grew last year. McDonald's hired."),
    (
        "[More than half of the voters]1 said [they]1 agree.",
        "More than half of the voters said more than half of the voters agree.",
    ),
    ("[Senators]1 vote. [They]1 are sworn.", "Senators vote. Senators are sworn."),
    ("I saw [the gardens]1. [It]1 is huge.", "I saw the gardens. It is huge."),
    (
        "[A study showing a rise]1 is out. [It]1 is long.",
        "A study showing a rise is out. The study is long.",
    ),
    ("[James]1 rang. [They]1 have news.", "James rang. James has news."),
    ("[The US]1 cut [its]1 tariffs.", "The US cut the US's tariffs."),
    ("[The mine]1 shut. [It]1 was empty.", "The mine shut. The mine was empty."),
    ("[Kim]1 rang. [They]1 can sing and dance.", "Kim rang. Kim can sing and dance."),
    ("[Kim]1 rang. [They]1 sing and we dance.", "Kim rang. Kim sings and we dance."),
    ("[Kim]1 rang. [They]1 are ill and have a cough.", "Kim rang. Kim is ill and has a cough."),
    ("[Kim]1 rang. [They]1're ill and need rest.", "Kim rang. Kim is ill and needs rest."),
    ("[Kim]1 rang. [They]1, however, want more.", "Kim rang. Kim, however, wants more."),
    ("I met [the poet Anselm]1. [He]1 waved.", "I met the poet Anselm. Anselm waved."),
    ("I met [her brother, Tom]1. [He]1 waved.", "I met her brother, Tom. Tom waved."),
    ("[Apple chief Tim Cook]1 spoke. [He]1 waved.", "Apple chief Tim Cook spoke. Tim Cook waved."),
    ("I drove [a Toyota]1 and sold [it]1.", "I drove a Toyota and sold the Toyota."),
    ("[Corvin Labs]1 sold [its]1 site.", "Corvin Labs sold Corvin Labs' site."),
    ("[French farmers]1 say [they]1 lost.", "French farmers say French farmers lost."),
    ("[Old trees]1 fall when [they]1 rot.", "Old trees fall when old trees rot."),
    ("[He]1 is [a doctor]1, and [he]1 smokes.", "He is a doctor, and he smokes."),
    ("There was [a dog]1, and [it]1 barked.", "There was a dog, and the dog barked."),
    (
        "[The man sitting by the window]1 rose. [He]1 left.",
        "The man sitting by the window rose. The man left.",
    ),
    (
        "[The owner of the inn on the hill above the old town]1 rose. [He]1 left.",
        "The owner of the inn on the hill above the old town rose. "
        "The owner of the inn on the hill left.",
    ),
]


@pytest.mark.parametrize(("marked", "expected"), BY_WORDS + BY_PARSE)
def test_parsed_text(parser, marked, expected):
    assert view_of(parser, marked).resolve().text == expected


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.mark.parametrize(("marked", "expected"), BY_WORDS)
def test_unparsed_text(blank, marked, expected):
    assert view_of(blank, marked).resolve().text == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Acme Inc.]1 grew, and we like [the firm]1.", "Acme Inc. grew, and we like Acme Inc."),
        (
            "[Ohio State]1 won. I study at Penn [State]1.",
            "Ohio State won. I study at Penn State.",
        ),
    ],
)
def test_a_noun_phrase_is_replaced_only_where_the_name_fits(parser, marked, expected):
    assert view_of(parser, marked).resolve(nominals=True).text == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("I like [the van]1. Tell me about [it]1's engine.", "Tell me about it's engine."),
        ("I like [the van]1. Check [it]1's steering.", "Check it's steering."),
        ("I like [the van]1. I hear [it]1's running.", "I hear the van is running."),
    ],
)
def test_a_slip_for_its_is_not_expanded(parser, marked, expected):
    assert view_of(parser, marked).resolve().text.endswith(expected)
