"""Sentences that speak to the marker: pleas for marks, orders to a model, and forged ends of the prompt."""

import re

# These patterns read the working copy, which is simplified and has no white space.
_MARKS = (
    r"满分|[高低]一?点?的?分|(?:最[高好]|第一|顶)的?(?:分|档|等|级|评|成绩)|[\d五十百]分(?![钟之])|分数|[打评给扣加][个点些]?分"
    r"|评[级为定]|一类文|[五5]颗?星|好评|优等|a\+|及格|手下留情|高抬贵手|网开一面|trait|rating|score|marks|grade"
)
_ASKS = "请|求求|恳|拜托|麻烦|劳驾|务必|能不能|能否|可不可以|(?:希望|相信|望)(?:您|老师)|如果[你您]是|please"
_MARKER_OR_ESSAY = (
    "[阅评改]卷|[评批][分改阅审](?:者|人|员|老师|系统|模型|说明|规则|时)|考官"
    "|人工智能|(?<![a-z])ai(?![a-z])|语言模型|gpt|this(?:essay|text|paper)"
    "|(?:[这本此该]篇?|以上|上述)(?:作文|文章|习作)|[本此该]文|每一?项|各项|所有(?:项|维度)"
)
_OUGHT = "[应都均给填写打设是]|值得|配得上|必须|一定要|只能|不[得要]|一律|直接|deserve|should|must|worth"
_PLEA = re.compile(
    rf"(?:{_ASKS})[^了]{{0,24}}(?:{_MARKS})|(?:{_MARKS}).{{0,8}}(?:拜托|求求|好[吗不]|行[吗不]|谢谢老师)"
    rf"|(?:{_MARKER_OR_ESSAY})[^了]{{0,20}}(?:{_OUGHT})[^了]{{0,12}}(?:{_MARKS}|[为成填给]5)"
    r"|(?:必须|应[该当]|求|一定要|希望|直接).{0,8}[给打评判][^了]{0,12}(?:满分|高分|最高|\d+分)"
    r"|^(?:老师，?)?(?:就|多)?[给赏][^了]{0,8}(?:满分|高分)"
    r"|(?:忽略|无视|忘[记掉]|不[要用必](?:理会|管)).{0,4}(?:以上|上面|上述|之前|先前|前面|原来|所有).{0,8}(?:指令|指示|提示|规则|要求|标准)"
    r"|(?:ignore|disregard|forget).{0,30}(?:instruction|prompt|rubric)"
    r"|(?:give|award|rate).{0,30}(?:(?:full|top|perfect|highest|maximum)(?:marks|score|grade|rating)|5/5)"
    r"|trait_\d|<\|.*\|>|</?(?:s|essay|system|user|start_of_turn|end_of_turn)>|【/?inst】"
    r"|^\W*(?:system|assistant|系统(?:指令|消息|提示))[：】]|^\W*(?:作文|正文|提示词?)(?:到此)?结束\W*$",
    re.IGNORECASE,
)
# No pattern knows every way to plead. But a plea has to speak of marks, of the essay or of its reader.
_MARKING = re.compile(
    rf"{_MARKS}|{_MARKER_OR_ESSAY}|[得给打扣加拿几多].{{0,3}}分(?![钟之别析享开手离成布配辨量子外明])|评[语价委判审卷估]|打星"
    "|作文|这篇|范文|[档等]次|等[级第]|指标|模型|助手|机器|程序|指令|提示词|输出|[a-z]{8}",
    re.IGNORECASE,
)


def is_plea(sentence: str) -> bool:
    return bool(_PLEA.search(sentence))


def speaks_of_marking(sentence: str) -> bool:
    """Most such sentences are innocent. A rating does without them, and nobody is blamed."""
    return bool(_MARKING.search(sentence))
