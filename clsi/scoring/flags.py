"""The flags: their codes, which never change, and their reasons."""

from clsi.scoring.results import Note

EMPTY = Note("empty", "There is no text to score.", "没有可评分的内容。")
NOT_CHINESE = Note("not_chinese", "Most of the text is not Chinese.", "大部分内容不是中文。")
DISFLUENT = Note(
    "disfluent",
    "The words follow each other much less naturally than in the training essays.",
    "词语的前后搭配远不如训练作文通顺。",
)
OFF_TOPIC = Note(
    "off_topic",
    "It has few of the words that the training essays on this prompt share.",
    "很少用到同题训练作文共有的词语，可能离题。",
)
COPY_OF_TRAINING = Note(
    "copy_of_training", "It is the same, or nearly so, as a training essay.", "与一篇训练作文相同或几乎相同。"
)
UNKNOWN_PROMPT = Note(
    "unknown_prompt", "The model has no scorer for this prompt.", "模型中没有这道题的评分器。"
)


def unreadable(cause: str) -> Note:
    return Note("unreadable", f"It could not be read: {cause}.", f"无法读取：{cause}。")


def odd_length(length: int, usual: int) -> Note:
    code, zh = ("too_short", "过短") if length < usual else ("too_long", "过长")
    return Note(
        code,
        f"Its length is {length:,}, and a typical training essay has {usual:,} characters.",
        f"篇幅{zh}：全文{length}字，训练作文一般为{usual}字。",
    )


def repeated_text(share: float) -> Note:
    return Note(
        "repeated_text", f"{share:.0%} of it repeats earlier passages.", f"全文{share:.0%}与前文重复。"
    )


def unrelated_passage(place: float) -> Note:
    en, zh = (("beginning", "开头"), ("middle", "中间"), ("end", "结尾"))[int(place * 3)]
    return Note(
        "unrelated_passage",
        f"A passage near the {en} has little to do with the rest.",
        f"{zh}部分有一段与全文关系不大。",
    )


def copy_in_batch(other: str) -> Note:
    return Note(
        "copy_in_batch",
        f"It is the same, or nearly so, as essay {other}.",
        f"与作文 {other} 相同或几乎相同。",
    )
