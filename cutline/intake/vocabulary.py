"""The words that column names and labels are made of. Teaching Cutline a tool's habits means adding words here."""

import re
import unicodedata
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SURELY_TRUTH = _words("""
    true truth truths actual actuals observed groundtruth ytrue ytest 真实 实际 实测 观测 真值 金标准
""")
# Other things are called this too: `real_estate`, `ground_speed`.
TRUTH = SURELY_TRUTH | _words("observation obs ground gt gold real reference measured")
LABEL = _words("label labels target targets y 标签 目标")
CLASS = _words("label labels class classes category 类别 标签")
# These name the truth only when the whole name is made of known words: `status`, but not `marital_status`.
OUTCOME = _words("""
    class classes outcome status response result diagnosis event category churn churned fraud default survived
    disease spam 类别 结局 结果 诊断 分类 违约 欺诈 是否
""")
# Features are called this too: `estimated_salary`.
LOOSELY_PREDICTED = _words("estimate estimated assigned output decision scored 估计 输出")
SURELY_PREDICTED = _words("""
    pred preds predict predicted prediction predictions hat yhat ypred forecast forecasts fitted guess 预测 拟合 预报
""")
PREDICTED = LOOSELY_PREDICTED | SURELY_PREDICTED
SURELY_SCORE = _words("""
    prob probs proba probas probability probabilities logit logits confidence conf posterior likelihood
    propensity yscore yprob phat 概率 分数 置信度 分值
""")
SCORE = SURELY_SCORE | _words("score scores margin distribution 评分 得分")
# These name a score only in a name of known words: `p1` and `risk`, but not `p_value` or `risk_group`.
SHORT_SCORE = _words("p pr s risk rating marker 风险")
CONFIDENCE = _words("confidence conf 置信度")
MODEL = _words("""
    model logistic logreg regression lr glm ridge lasso linear forest rf tree xgb xgboost lgbm lightgbm catboost
    gbm boosting svm svc knn bayes nb mlp nn cnn lstm bert ensemble baseline ols svr gbr gbdt gb xg boost
    adaboost elasticnet arima sarima ets prophet gru rnn transformer stacked stacking blend random naive net
    模型 回归 森林
""")
# These tell one model from another, but name none alone.
VERSION = _words("new old champion challenger candidate current previous prod production 新 旧")
FILLER = _words("is has of the test val valid validation oof cv value values name t class classes 值 类 的")
# Made from the predictions, and so never a truth or a prediction.
DERIVED = _words("""
    residual residuals resid error errors err diff difference loss std sd se stderr variance lower upper lo hi ci
    correct rank decile threshold cutoff shap 残差 误差 差值 偏差 损失 阈值
""")
QUANTILE = _words("median tertile quartile quintile decile percentile quantile rank")
IDENTIFIER = _words("id ids idx index row rowindex inst instance uuid key unnamed 编号 序号 索引")
# About the row or the run, unless the name also says "prediction": `prob_new_features` is a model.
CONTEXT = _words("""
    time timestamp date datetime year month day version latency count weight fold folds resample split repeat feature
    features feat 时间 日期 折 特征
""")
MODEL_COLUMN = _words(
    "model models system method algorithm algo learner classifier estimator wflow config 模型 算法 方法"
)
TARGET_COLUMN = _words("target targets variable endpoint property task label 目标 变量")
WEIGHT = _words("weight weights wt w sample case 权重 样本")
MASS = _words("weight wt")
COUNT = _words("count counts n freq frequency 频数 数量 人数 例数")

TIME = _words("time timestamp date datetime day week month year period dt ts at 时间 日期 月份 年份")
CODE = _words(
    "code no nr num number store shop branch site region zip zipcode postcode hospital clinic center centre 门店 代码"
)
QUANTITY = _words("age count days months years size length income n 年龄 数量")
AMOUNT = _words("amount amt price value revenue cost sales balance loss exposure total usd eur 金额 价格 余额 销售额")

TRAIN = _words("train training trn fit insample 训练")
VALIDATION = _words(
    "val valid validation validate dev development eval evaluation tune tuning calib calibration 验证 开发"
)
TEST = _words("test testing tst holdout heldout outofsample oot 测试")
SPLIT = _words("split partition subset set dataset 划分 数据集")
# The column that `cutline sample` writes.
SAMPLING_WEIGHT = "sampling_weight"
FOLD = _words("fold folds kfold resample 折")
PART_FILLER = _words("is set data split sample id idx index k cv no nr number num 集 数据 号 数 交叉")
SPLIT_NAME = SPLIT | PART_FILLER | TRAIN | TEST
# Columns that identify whoever a row is about, and ids that identify no one.
SUBJECT = _words("patient subject participant customer user client person account 患者 病人 用户 客户")
NO_SUBJECT = _words("class label category model run fold split version experiment 类别 模型")

POSITIVE = _words("""
    1 yes y t p pos positive + fraud fraudulent spam malignant m abnormal abnorm poor bad sick disease diseased
    cancer tumor tumour case event dead died death default defaulted churn churned anomaly attack defect
    defective fail failed failure present high >50k 是 有 真 正 正例 正类 正样本 阳 阳性 欺诈 恶性 异常 违约
    患病 流失 坏 死亡
""")
NEGATIVE = _words("""
    0 -1 no n f neg negative - legit legitimate genuine ham benign b normal norm good healthy control alive ok
    absent low <=50k 否 无 假 负 负例 反例 负类 负样本 阴 阴性 正常 良性 健康 好 存活
""")
# A name with a sign after it, such as "hpv+" or "er-negative".
SIGNED = re.compile(r"(?P<name>.+?)[ _(-]*(?:(?P<plus>\+|pos|positive|阳性)|[-−–]|neg|negative|阴性)\)?")
NEGATION = re.compile(r"(not|non|no)[ _-]|non|非|未|不|无")

MARKERS = (-9999, -999, -100, -99, -9, -1, 99, 255, 999, 9999)
MISSING = _words("""
    nan -nan null ? <na> nat . -- — – #n/a #div/0! #value! #num! #ref! #name? #null! \\n 缺失 空
""") | {""}
# A class among text labels if the predictions use it too, and otherwise a missing value.
MAYBE_MISSING = _words("na n/a none missing -")
TOTALS = re.compile(
    r"((grand |sub ?)?totals?\b.{0,10}|sum|mean|average|avg|overall|(合计|总计|小计|总和|平均|均值|汇总).{0,2})\W*$"
)
SUBTOTAL = r"total\b|合计|总计|小计"

ROLE_WORDS = TRUTH | LABEL | PREDICTED | SCORE
KNOWN = ROLE_WORDS | OUTCOME | SHORT_SCORE | FILLER
_ALL = KNOWN | MODEL | DERIVED | IDENTIFIER | CONTEXT | WEIGHT | COUNT | AMOUNT | SUBJECT
_ALL |= TIME | CODE | QUANTITY
_ALL |= TRAIN | VALIDATION | TEST | SPLIT_NAME | FOLD | MODEL_COLUMN | TARGET_COLUMN
_CHINESE = "|".join(sorted((word for word in _ALL if not word.isascii()), key=lambda word: (-len(word), word)))
WORD = re.compile(rf"{_CHINESE}|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]")


def fold(text: str) -> str:
    """The form in which names and labels are compared: no case, width or outer spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=20_000)
def words(name: str) -> tuple[str, ...]:
    """The words of a name, in lower case.

    >>> words("yPred_RF2"), words("预测SOC")
    (('y', 'pred', 'rf', '2'), ('预测', 'soc'))
    """
    return tuple(word.lower() for word in WORD.findall(unicodedata.normalize("NFKC", name[:300])))


def stem(name: str) -> str:
    """What a name is about, without the role words around it.

    >>> stem("true_1dAVb"), stem("Predicted price"), stem("y_pred"), stem("score_<18"), stem("C++ (true)")
    ('1dAVb', 'price', '', '<18', 'C++')
    """
    parts = list(WORD.finditer(name))
    kept = [index for index, part in enumerate(parts) if part[0].lower() not in ROLE_WORDS]
    # A first letter can stand for a role, as in `p_cat`.
    if len(kept) > 1 and re.match(r"[tpsP][_. ]", name):
        kept = [index for index in kept if index > 0]
    if not kept:
        return ""
    first = kept[0]
    last = kept[-1]
    start = parts[first].start()
    end = parts[last].end()
    # One separator belongs to the role word; any other sign is part of the name.
    before = name[:start]
    if first > 0:
        before = re.sub(r"^[ _.:=-]?[ (\[]*", "", name[parts[first - 1].end() : start])
    after = name[end:]
    if last + 1 < len(parts):
        after = re.sub(r"[ (\[]*[ _.:=(-]$", "", name[end : parts[last + 1].start()])
    subject = before + name[start:end] + after
    if "(" in subject or "[" in subject:
        return subject
    return subject.rstrip(")]")
