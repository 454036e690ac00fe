"""A name fits for nearly every pronoun, with 的 where it owns, and at the start of a clause."""

import re

from spacy.tokens import Token

from spacy_latentcoref.languages.context import Context
from spacy_latentcoref.languages.general import GeneralGrammar, Place, Rules
from spacy_latentcoref.languages.grammar import Name
from spacy_latentcoref.languages.lexicon import Lexicon

_PERSONAL = "[他她它牠祂][们們]?"
_KIN = (
    "[父母][亲親]|父母|爸|[妈媽]|祖[父母]|外[公婆祖]|[爷爺]{2}|奶奶|[儿兒]子|女[儿兒婿]|孩子|妻子|丈夫|太太"
    "|夫人|老[婆公师師板]|哥|姐|弟|妹|兄[长長弟]|叔|伯[父母]|舅|姑[姑妈媽母]|[孙孫][子女]|[男女]?朋友|[男女]友"
    "|家人|同[事学學]"
)
# Those of one character take 之.
_SHORT_KIN = (
    "([父母子女妻夫兄弟姐姊妹叔舅侄姪婿孙孫])"
    r"(?!\1|[子妇婦性亲親母儿兒婿人长長兄弟妹女妻友朋公系集])"
)
# Nouns that often follow 其, and start no verb.
_OWNED = (
    f"{_KIN}|作品|名[称稱字下著]|[学學笔筆全原本]名|主要|[总總]部|成[员員]|家[族属屬庭]|前身|[个個]人|面[积積]"
    "|[质質数數重]量|人[口气氣民]|[产產]品|[业業]务|[员員]工|客[户戶]|[团團][队隊]|子公司|股[东東份价價]|首都"
    "|[历歷]史|[内內]容|[特优優缺观觀起终終][点點]|特[征徵色]|功能|[结結][构構]|目[的标標]|原因|任期|身[体體份]"
    "|[国國][民王家]|[条條]款|文章|效率|大小|周[围圍]|[边邊][缘緣]|部下|[学學]生|[职職][务務业業]|[势勢能实實]力"
    "|地位|思想|理[论論]|[风風]格|[价價][格值]|[市]值|收入|代表作|著作|一生|[领領]土|政府|[军軍][队隊]"
)
_STARTS_CLAUSE = (
    r"(?:^|[。！？；，：\n“「])\s*(?:但是?|可是|不[过過]|然而|而且?|所以|因此|[于於]是)?"
)
# After these, 其 is a subject, or part of a word such as 其中.
_NO_NOUN = (
    "[中他它余餘次实實间間后後内內上下一二三四在于於为為是也已曾将將被所可能并並不与與对對有没沒以因又还還就都只"
    "会會本自]"
)
_ADVERBS = (
    "(?:[后後][来來]?|[之此随隨其然最][后後]|起[初先]|早年|晚年|同年|次年|目前|[现現][在今]?|曾[经經]?|已[经經]?"
    "|[幼童青少翌当當]年|通常|[一-鿿]{2}[一二三四五六七八九十元]{1,3}年|先[后後]?|[终終][于於]|一直|主要|正式|再次|[也又还還便就才都仍却卻只再即遂亦不未常皆均乃更可]|[没沒]有?"
    "|[0-9〇一二三四五六七八九十]{1,4}(?:[年月日]|[岁歲][时時]?)[初底起]?)"
)
_COVERB = "(?:[在于於从從自由与與以因为為被将將把对對向给給随隨跟][^。！？；，：\n“「]{0,20})"
_INDEFINITE = re.compile("一(?=[个個位名只隻条條家座本种種群批张張件匹头頭辆輛艘所间間棵部])")
# After a verb with two objects, "他父亲" may be both of them.
_TWO_OBJECTS = "告[诉訴]|通知|[问問叫给給教喊称稱]"
_NO_PRONOUN = "[其吉利排/或（]"

RULES = Rules(
    pronouns=[
        Place(_PERSONAL, write=r"\g<0>的", after=_KIN, not_before=f"{_TWO_OBJECTS}|{_NO_PRONOUN}"),
        # "他们两人" and "他这个人" set a phrase beside the pronoun.
        Place(
            "[他她它牠祂]",
            not_before=_NO_PRONOUN,
            not_after=f"{_KIN}|[/或（俩倆]|人(?![生气氣])|[这這那][个個]?人",
        ),
        Place(
            f"{_PERSONAL}(?<=[们們])",
            not_before=_NO_PRONOUN,
            not_after=f"{_KIN}|[俩倆]|[两兩二三四五几幾][个個人位]|[这這那][些群]|[母父][子女]|夫[妇婦妻]",
        ),
        Place("其", write=r"\g<0>之", after=_SHORT_KIN),
        Place("其", write=r"\g<0>的", after=_OWNED),
        Place("其", write=r"\g<0>的", before="及", not_after=_NO_NOUN),
    ],
    subjects=[
        Place(".+", before=f"{_STARTS_CLAUSE}(?P<lead>{_ADVERBS}{{0,5}}{_COVERB}?)"),
    ],
    nameless="^(?:[伊他她它牠其我你][们們]?|自己|大家|[两兩二]者|[啊阿唉哎呀哦嗯])$",
    definite="",
    unfit="[他她它其我你，。；：]|.{21}|^(?:一[^般]|某|每|[数數几幾]|有些|[许許很]多|任何)",
    conjunction="和",
    separator="、",
)


class ChineseGrammar(GeneralGrammar):
    def word_at(self, token: Token) -> tuple[int, str]:
        """A tokenizer may give 他们 as two tokens, and 他的 as one."""
        doc = token.doc
        first = token.nbor(-1) if token.i and token.text in "们們" else token
        word = re.match(
            "[他她它牠祂我你妳您咱][们們]?(?!自己$)|其(?![他它中])", doc[first.i : first.i + 2].text
        )
        return (first.idx, word[0]) if word else (token.idx, token.text)

    def is_possessive(self, pronoun: Token, source: Context) -> bool:
        start, word = self.word_at(pronoun)
        return word == "其" or bool(re.compile(f"的|{_KIN}").match(source.text, start + len(word)))

    def cite(self, name: Name) -> Name:
        """ "That boy" for "a boy"."""
        return name._replace(text=_INDEFINITE.sub("那", name.text[:2]) + name.text[2:])


def make_grammar(dictionary: Lexicon) -> ChineseGrammar:
    return ChineseGrammar("zh", RULES)
