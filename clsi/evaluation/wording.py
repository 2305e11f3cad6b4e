"""Figures, reasons and statuses in words, in English or Chinese."""

import math
from dataclasses import dataclass

from clsi.evaluation.metrics import Interval
from clsi.scoring.results import Estimate
from clsi.scoring.scale import Scale

_TERMS = {
    # Figures
    "adjacent_agreement": ("Rating agreement", "相邻一致率"),
    "exact_agreement": ("Exact agreement", "完全一致率"),
    "fairness_coefficient": ("Fairness coefficient", "公平系数"),
    "qwk": ("QWK", "QWK"),
    "mean_qwk_per_prompt": ("Mean QWK per prompt", "各题 QWK 的平均"),
    "qwk_unrounded": ("QWK, unrounded", "QWK（未取整）"),
    "spearman": ("Spearman", "Spearman 相关"),
    "pearson": ("Pearson", "Pearson 相关"),
    "pearson_unrounded": ("Pearson, unrounded", "Pearson 相关（未取整）"),
    "rmse": ("RMSE", "均方根误差"),
    "smd_unrounded": ("SMD, unrounded", "标准化均差（未取整）"),
    "prmse_unrounded": ("PRMSE", "PRMSE"),
    "degradation": ("Degradation", "一致性降幅"),
    "dsm_unrounded": ("DSM", "DSM"),
    "overall_score_accuracy": ("Squared error on group", "误差平方对群体"),
    "overall_score_difference": ("Error on group", "误差对群体"),
    "conditional_score_difference": ("Error on group, given the human score", "误差对群体（控制人工分）"),
    # Statuses
    "passes": ("passes", "达标"),
    "fails": ("fails", "未达标"),
    "too_few": ("too few essays to tell", "样本不足，无法判断"),
    "too_small": ("too small, not judged", "人数太少，不作判断"),
    "undefined": ("undefined", "无法计算"),
    # Why a figure is undefined
    "all_equal": ("every score is the same", "所有分数都相同"),
    "one_human_level": ("the human scores are all at one level", "人工分只有一个等级"),
    "one_machine_level": ("the machine scores have no spread", "机器分没有差异"),
    "one_group": ("there is only one group", "只有一个群体"),
    "groups_confounded": ("too few essays to compare the groups", "作文太少，无法比较各群体"),
    "no_error_spread": ("the errors leave no spread to explain", "误差没有可解释的差异"),
    "no_double_scores": ("no essay has a second score", "没有双评的作文"),
    "no_true_spread": ("the true scores show no spread", "真分数没有差异"),
    "no_text": ("the table holds no text", "表格中没有正文"),
    "one_length": ("every essay has the same length", "所有作文长度相同"),
    # Why a row is left out
    "blank": ("blank", "空白"),
    "not_a_score": ("not a score", "不是分数"),
    "not_scored": ("the model gives no score", "模型未给分"),
    # Where an audit comes from
    "data": ("Data", "数据"),
    "data_sha256": ("Data, SHA-256", "数据的 SHA-256"),
    "model": ("Model", "模型"),
    "model_sha256": ("Model, SHA-256", "模型的 SHA-256"),
    "model_settings": ("Model's settings", "模型设置"),
    "score_column": ("Human scores", "人工分所在列"),
    "predicted_column": ("Machine scores", "机器分所在列"),
    "group_columns": ("Groups", "群体所在列"),
    "rater_columns": ("Second raters", "第二评分员所在列"),
    "scale": ("Scale", "分数范围"),
    "bias": ("Bias", "容差"),
    "min_group": ("Smallest group judged", "最小群体人数"),
    "seed": ("Seed", "随机种子"),
    "version": ("Version of clsi", "clsi 版本"),
}


@dataclass(frozen=True)
class Wording:
    lang: str = "en"

    def __call__(self, en: str, zh: str) -> str:
        return zh if self.lang == "zh" else en

    def term(self, code: str) -> str:
        return self(*_TERMS[code])

    def figure(self, value: float, style: str = "z.3f") -> str:
        if not math.isnan(value):
            return format(value, style)
        reason = getattr(value, "reason", None)
        return self.term("undefined") + (self(": ", "：") + self.term(reason) if reason else "")

    def share(self, value: float) -> str:
        return self.figure(value, ".1%")

    def interval(self, interval: Interval | None, style: str = "z.3f") -> str:
        return self(" to ", " ～ ").join(format(end, style) for end in interval or ())

    def essays(self, count: int) -> str:
        return self(f"{count:,} essay{'' if count == 1 else 's'}", f"{count:,} 篇")

    def score_range(self, estimate: Estimate, scale: Scale) -> str:
        """A score's interval, as a teacher would read it."""
        ends = (min(max(end, scale.low), scale.high) for end in (estimate.low, estimate.high))
        names = (
            scale.name(end if scale.grades else round(end, 1 if scale.step >= 0.5 else 2)) for end in ends
        )
        return self(" to ", " ～ ").join(dict.fromkeys(names))
