"""What an author's words say about the formulas among them. All patterns apply to lower-case words."""

import re
from enum import Enum, auto


class Role(Enum):
    CLAIM = auto()
    REASON = auto()  # since ...: a claim that the others in its sentence rest on
    GOAL = auto()  # we show that ...: a claim that nothing may rest on yet
    LET = auto()  # introduces or defines a variable, from here on
    SUPPOSE = auto()  # a condition from here on
    ALL = auto()  # introduces a variable for one clause
    IF = auto()  # a condition for one clause
    WHERE = auto()  # a condition for one clause, or a definition from here on
    SUCH = auto()  # goes on with what came before
    MENTION = auto()  # a requirement, or anything else that is not asserted


ASSERTED = (Role.CLAIM, Role.REASON, Role.GOAL)
LOCAL = (Role.ALL, Role.IF, Role.WHERE)


def any_of(phrases: str) -> re.Pattern[str]:
    alternatives = "|".join(re.split(r",\s+", phrases.strip()))
    return re.compile(rf"(?<![\w-])(?:{alternatives})(?![\w-])")


_CUES = {
    Role.GOAL: "show, prove, claim, verify, check, establish",
    Role.ALL: "for (?:all|every|any|each|arbitrary), given any",
    Role.SUCH: """such that, so that, (?<!is )enough (?:so )?that, satisf(?:ying|ies|y), subject to, for which,
        with the property, that satisf(?:y|ies)""",
    Role.IF: """for(?! (?:example|instance|some)), if, when, whenever, provided, as (?:long|soon) as, so long as,
        assuming, at(?! most| least), on, over, once, in the (?:range|regime|region|interval), given(?! by),
        under the (?:assumption|condition|hypothesis)""",
    Role.LET: """let, letting, fix, fixing, set, setting, put, putting, defin(?:e|es|ed|ing), denot(?:e|es|ed|ing),
        write, writing, take, taking, choose, choosing, chosen, choice, pick, picking, select, consider,
        introduc(?:e|ing), redefin(?:e|ing), substitut(?:e|ing|ion), plug(?:ging)?, change of variables?, function,
        given by, there (?:exists?|is|are), for some, throughout, abbreviate""",
    Role.SUPPOSE: "suppose, supposing, assume, assumed, wlog, without loss of generality, case, restrict, "
    "(?:suffices|enough) to (?:treat|consider)(?= *$| the case *$)",
    Role.WHERE: "where, with, here",
    Role.REASON: """since, because, as, us(?:e|es|ed|ing), recall, recalling, by, from, the fact, due to, apply,
        applying""",
    Role.CLAIM: """then, have, has, get, gets, obtains?, hence, thus, so, therefore, consequently, gives?, giving,
        yields?, yielding, impl(?:y|ies|ying), ⇒, follows, holds?, shows, proves, note, notice, observe, see, find,
        remark(?= that| at| the), conclude, deduce, becomes, leads, know, whence, compute, arrive at, clearly, ie,
        means, reads, states, says, can write, may write, reveals""",
    Role.MENTION: """needs?, needed, requires?, required, requiring, requirement, wants?, wish, suffices, sufficient,
        enough(?= to| that), ensures?, ensuring, guarantees?, in order, must, should, would, could, might, impose,
        demand, solv(?:e|es|ing), solutions?, (?<!square )roots?, meaning,
        (?:equation|condition|constraint|event|assumption|hypothesis|criterion)s?(?= *:? *$| that),
        (?:goal|aim|target)(?= is| was| *:), until, while(?= *$), whether, ask, test(?= if| *$), conjectured?,
        expect, hope, guess, to (?:get|have|obtain|make|achieve),
        (?:line|curve|circle|plane|region|domain|parabola)(?= *$), replac(?:e|ed|ing)""",
}
_CUE = re.compile("|".join(f"(?P<{role.name}>{any_of(phrases).pattern})" for role, phrases in _CUES.items()))

# Words on the truth of a formula, and then all the words that may negate one.
DISOWNS = any_of(r"""false(?! positive| negative| alarm| discover), falsely, wrong, wrongly, incorrect, incorrectly,
    untrue, invalid, erroneous(?:ly)?, mistaken(?:ly)?, tempting, naively, counterexamples?, impossible, absurd,
    contradict(?:s|ion|ing|ory)?, iff, only (?:if|when|for|at), (?:exactly|precisely) (?:if|when), equivalent,
    unless, except, \?, misprint\w*, typo, breaks down, disprove[ds]?, refute[ds]?,
    (?<=⋄ )(?:or(?! more| less| fewer| equivalently)|fails|is violated), (?:or|either)(?= ⋄),
    equality(?= holds| if| when| occurs| at| for),
    (?:not|never|cannot|\w+n't|no longer) (?:\w+ )?(?:true|hold|have|the case|follow|imply|get|expect|claim|conclude),
    (?:not|never|cannot|\w+n't)(?=(?: [a-z]+){0,3} +⋄)""")
DENIAL = re.compile(
    DISOWNS.pattern
    + "|"
    + any_of(r"""not, cannot, never, fails?, failed, failure(?! probab| rate), mistake, violat(?:e|es|ed|ing),
        neither, nor, no(?! loss| more than| less than), either(?! case| way),
        or(?! equivalently| equal| more| less| fewer), \w+n't""").pattern
)
HARMLESS = any_of(r"""not (?:hard|difficult|tight|sharp|optimal|far from optimal), no loss, need not be an integer,
    (?:since |as |for |because )?otherwise [\w ]*(?:trivial|vacuous|nothing to (?:prove|show)|obvious)\w*,
    condition number""")
HEDGE = any_of("""enough, sufficiently, large, small, big, tiny, exists?, there (?:is|are), some,
    (?<!be )(?<!any )(?<!is )(?<!the )(?<!lipschitz )constants?(?! factor| fraction| step| in the| term| that),
    suitabl[ey], appropriate(?:ly)?, (?<!failure )probability, whp, almost(?= all| every| any), surely, eventually,
    asymptotic(?:ally)?, approximate(?:ly)?, roughly, near, close to, neighbou?rhood, mod, modulo, characteristic,
    typically, usually, often, sometimes, infinitely many, finitely many, most(?<!at most), certain, up to, percent,
    first order, leading order, chosen later, to be (?:chosen|determined|specified|fixed), in the limit, tends?,
    otherwise, else, event, in distribution, in expectation, on average, heuristic(?:ally)?, formally,
    (?:critical|stationary|fixed) point, equilibrium, in practice, degrees, (?:opti|mini|maxi)mi[sz](?!ation)\\w+,
    by (?:\\w+ )?(?:definition|construction) of, respectively, resp,
    (?:such|these|those|this|that|remaining|other) (?:values?|choices?|range)""")
QUANTIFIES = any_of("enough, sufficiently, large, small, exists?, there (?:is|are), some, constants?, suitabl[ey]")
BY_CONTRADICTION = any_of("""incompatible, (?:is|are) (?:excluded|ruled out), violating, cannot (?:happen|occur|be),
    which is false, which [\\w ]*(?:rules out|excludes|forbids)(?= ?[.,;]), in conflict,
    contradict(?:s|ion|ing|ory)?, absurd, impossible, contrary,
    (?:suppose|assume) (?:not|otherwise), deny, against (?:the )?(?:\\w+ity|choice|assumption|hypothesis)""")
ANNOUNCES = re.compile("suppos|assum|prove|argue|proof|deny")
CONDITIONAL = any_of("""if, when, whenever, provided, as long as, assum(?:e|ed|ing|ptions?), suppos(?:e|ing), cases?,
    under, hypothes[ie]s, conditions?, wlog, restrict(?:ed|ing)?, by symmetry, normali[sz](?:e|ed|ing|ation),
    rescal(?:e|ing)""")
FOR_A_WHILE = any_of(r"(?:this|the) (?:\w+ )?(?:proof|(?:sub)?section|chapter|paragraph|example)")
SWITCHES = any_of(r"""if not, else, instead, opposite, reversed?(?! the), violated, fails, not the case, suppose not,
    general(?!ity), arbitrary, any (?!case)(?:other )?[a-z]+, vary, induct(?:ion|ive) step, claim holds, remains to,
    by induction, back to, ⇐, other direction, next case""")
_SETTINGS = any_of("notations?, set-?up, setting, assumptions, conventions, model, definitions")
_EXPERIMENTS = any_of(r"experiment\w*, simulations?, numerical, empirical, implementation, training, evaluation")
STANDING = any_of("""throughout(?: (?:the|this) (?:paper|article|notes?|work|text|thesis|section|chapter|proof))?,
    henceforth, always, from now on, in the sequel, in what follows, in the following,
    (?:this|the whole|the rest of the|the entire) (?:paper|note|notes|article|chapter|section)""")
CONSEQUENCE = any_of("""then, hence, thus, so, therefore, consequently, whence, ⇒, impl(?:y|ies), follows, gives,
    yields, get, obtain, conclude, deduce, rearranging, equivalently, ie, that is, means, becomes,
    in (?:this|that) case, combining""")
TO_GET = re.compile(
    r"(?!\W*to )(?!.*\b(?:choos|pick|tak\w+ ⋄|select|adjust|tun|need|want|order|enough|suffic)).*to (?:get|obtain)\W*"
)
GOES_ON = re.compile(r"\W*(?:then|hence|thus|so|therefore|consequently|it follows|in (?:this|that) case|this \w+s)\b")
AFTERTHOUGHT = re.compile(
    r"\W*(?:here|where|with|provided|(?:this|these|it|both|which|the (?:above|last|first|second|third|final|latter))"
    r"(?: \w+){0,2} (?:holds?|(?:is|are) (?:valid|true)|uses?|follows? (?:from|because|since)|requires?|needs?))\b"
)
LOOKS_BACK = re.compile(
    r"\W*(?:this|these|that|it|both|but|however|note|recall|indeed|the (?:above|last|latter)|of course)\b"
)
OPENS_CONDITIONS = re.compile(
    r"\b(?:assume|suppose|such that|satisf\w+|where|with|conditions|assumptions|impose)\b"
    r"(?!.*\b(?:then|have)\b).*?(?:following[\w ]*[.:]|[^.])$|\b(?:assume|suppose|where|with)$"
)
NEW_CASE = re.compile(
    r"\W*(?:\w+ ){0,3}?(?:case(?<!this case)(?<!that case)|otherwise|conversely)\b"
    r"|\W*(?:base|inductive|induction) step"
)
CHANGE_OF_CASE = any_of("now, next, instead, finally, second(?:ly)?, other hand, alternatively")
END_OF_CASES = any_of("(?:both|either|all|each|any|every|two|three) cases?, the cases, in general, general case")
LEAVES_CASE = any_of("""(?:second|next|last|other|remaining|opposite|complementary) (?:case|regime|range|values),
    (?:second|other) (?:possibility|alternative), (?:other|remaining)(?= ⋄), failing that, whether or not,
    may assume the (?:contrary|opposite), weaker (?:assumption|hypothesis|condition), in every case,
    complement, settles, (?:full|original) (?:problem|statement|result), rest of the range, (?:larger|smaller) values,
    so much for, unconditionally,
    (?:drop|remove|lift|relax|forget|abandon)\\w* (?:this|that|the) \\w+, (?:in|for) general, general case,
    (?:go|going|come|coming) back, return(?:ing)? to""")
RENEWS = any_of(
    r"""(?:interchang|exchang|redefin|replac|doubl|halv)(?:e|ing), (?:in|de)crease(?= ⋄), without the \w+ bound,
    swap(?:ping)?, remove(?= ⋄), relabel\w*, for general"""
)
REVERSES = any_of(
    "contrapositive, contraposition, converse(?:ly)?, (?:other|reverse|opposite) (?:direction|implication), "
    "stronger statement, sharpness, tightness"
)
EXAMPLE = any_of("for (?:example|instance), typically, usually, such as")
ALTERNATIVES = any_of(
    """one of(?: the following)?(?= *$|.*:| the following), either(?! case| way),
    (?:two|three|four|several|following) (?:sub)?cases(?=.*[:(])"""
)
OPENS_A_PART = re.compile(
    r"\W*(?:(?:[a-e]|[ivx]+|[0-9])\)|sufficiency|necessity|(?:only )?if\W*$|conclusion|proof of|part \S+|lemma \S+\W*$)"
    r"|.*\([ivx]+\) implies"
)
SETS_ASIDE = any_of("""without(?! loss), ignor(?:e|ing), exclud(?:e|es|ed|ing), rul(?:e|es|ed|ing) out, discard\\w*,
    omit\\w*, skip, apart from, other than""")
DISMISSES = any_of(
    "done, clear, obvious, trivial(?:ly)?, known, immediate, easy, nothing, holds, true, above, follows(?<!as follows)"
)
QUALIFIES_LATE = any_of("""we (?:have )?used (?:that |the fact that )?⋄,
    (?:step|line|inequality|bound) (?:needs|requires), only (?:valid|true|holds), (?:valid|true|holds) only,
    (?:it|this) is (?:false|wrong)""")
UNSETTLES = any_of(r"""errors? in the, common (?:errors|mistakes), fallac\w+, which of the following,
    (?:setting|set-?up|hypothes[ie]s|assumptions|conditions) of (?:\w+ )?ref, (?:assume|suppose)(?: that)? ref,
    assumptions? ref (?:fails|does not|is violated), following are equivalent, (?:one|none|some) of the following,
    find all, (?:suffices|enough) to (?:treat|consider), treat the (?:range|case), following \w+ holds? for,
    characteristic (?:\d+|two|three|p), semiring, tropical, boolean, in base (?:two|\d+)(?=,), legendre symbol,
    jacobi symbol, finite field, \\mathbb *\{?F\}? ?_ ?\w, write [^.]*\\cdot[^.]* for""")
ON_ALL_VARIABLES = re.compile(
    r"(?:all|the) (?:variables|numbers|quantities|parameters|letters|(?:\w+ )?\w+s) "
    r"(?:\w+ |in this \w+ )?(?:are|denote|lie)"
)
GEOMETRY = any_of("triangle(?! inequalit), quadrilateral, polygon, segments?")
HOLDS_ZERO = {
    "N": re.compile(r"\\mathbb\s*\{?N\}?\s*(?::?=\s*\\\{\s*0|(?:includ|contain)\w+ (?:zero|0))"),
    "R": re.compile(r"\\mathbb\s*\{?R\}?\s*[_^]\{?\+\}?\s*(?::?=\s*\[\s*0|[a-z ]*non-?negative)"),
}
COUNTED = re.compile(r"-[a-z]|of the$|(?:vertices|edges|points|elements|nodes|faces)\b")
CITES = any_of("""(?:by|from|using|applying) (?:the )?(?:ref|lemma|theorem|proposition|corollary|claim),
    by (?:the )?(?:pigeonhole|construction),
    (?:by|from) \\(""")
GIVES_REASON = re.compile(
    r"\b(?:since|because|by|thanks to|owing to|in view of)\b(?P<reason>[^,;:⋄]+)(?=[,;:]|\bwe\b)"
    r"|(?P<source>[^,;:]+)\b(?:gives|yields|implies|forces|ensures|guarantees|shows|means)\b"
)
DRAWS = any_of("so, hence, thus, therefore, then, consequently, it follows, this (?:gives|yields|implies|shows|means)")
CONTRAST = re.compile(r"(?:.*\W)?(?:and|while|but|whereas|so|hence|thus|;|¶)(?: |$)")

NOT_NUMBERS = any_of("""matri(?:x|ces), vectors?, complex, operators?, (?:sub)?sets?(?<!we set), groups?, rings?,
    fields?, graphs?, events?, tensors?, ideals?, quaternions?, (?:sub)?spaces?, permutations?, strings?, ordinals?,
    cardinals?, definite, semidefinite, elements? of""")
STRUCTURES = any_of("groups?, rings?, algebras?, monoids?, (?:hilbert|banach|vector|normed|product) spaces?")
MAPS = any_of("""function(?:al)?s?, polynomials?, map(?:ping)?s?, (?:in|de|non-?de|non-?in)creasing, convex, concave,
    continuous, differentiable, [cp]\\.?[dm]\\.?fs?, densit(?:y|ies), kernels?, transforms?, (?:anti)?derivatives?""")
OCCASIONAL = any_of("""probability(?! space| measure), events?, outcomes?, reali[sz]ations?,
    condition(?:al|ed|ing|ally)?, fix(?:ed|ing)?, paths?, often, sometimes, occurs?, happens?, confidence,
    (?:whenever|when|if|suppose|assume)(?: that)? ⋄ holds, ⋄ - ?almost""")
SINGLES_OUT = any_of(
    "some, exists?, there is, one of, at least one, largest, smallest, (?:first|last) (?:index|time|round|step)"
)
INDEPENDENT = re.compile(
    r"(?:be|are) (?:mutually |jointly )?independent"
    r"(?![\w ,-]*\b(?:of|from|given|conditional\w*|across|under|within|or)\b)"
)
RANDOM = any_of(r"""random\w*, drawn, sampled, distributed, independent\w*, gaussian, normal, uniform\w*, estimat\w+,
    depend\w* on the (?:sample|data), to m..imi[sz]e""")
ROUTINE_NOUNS = any_of("""be, is, are, an?, the, any, all, every, each, and, arbitrary, fixed, given, numbers?,
    values?, two, three, both, constants?, parameters?, scalars?, that, but, now, also, us, we""")
AMOUNTS = any_of("""numbers?, constants?, parameters?, scalars?, (?:step)?sizes?, rates?, factors?, coefficients?,
    dimensions?, horizon""")
COUNTS = re.compile(r"of (?:the|them)\b|[a-z]{2,}s\b(?<!ess)(?<!holds)(?<!gives)(?<!this)(?<!thus)(?<!ies)(?<!yields)")
RELATES = any_of(r"""its, their, whose, which, that, than, \w+(?:ible|able)(?<!variable), good, valid, optimal, best,
    critical, smallest, largest, first, last, least, most, unique, roots?, solutions?, sides?, \w+er than,
    at (?:most|least), bounded, even, odd, small, large, tiny, huge, rare,
    (?:contain|satisfy|preced|attain|achiev|solv|minimi[sz]|maximi[sz]|exceed|divid)\w*, in, within, before, after,
    from, above, below""")
BOUNDED = any_of(r"""probabilit\w+, (?<!learning )rates?, fraction, proportion, share, frequency, level, correlation,
    accuracy, error, risk, angle, cosine, eccentricity, density, discount, weights?, (?<!noise )ratio, coefficient,
    efficiency, confidence, precision, overlap, loss, reward, gap, bias, digit, degree, order, rank, count,
    percentage, tolerance, contraction, damping, decay, momentum, forgetting, relaxation""")
SPECIAL_NUMBERS = any_of("primes?, even, odd, multiple, power of, square, divis(?:or|ible), coprime")
DESCRIBES = any_of("""be, is, are, being, denotes?, stands?, represents?, satisf(?:y|ies), has, have, lies?, divides,
    equals?, exceeds?, must, a, an""")
FILLER = any_of("""a, an, the, be, is, are, being, and, any, all, every, each, (?:but )?arbitrary, fixed, given, that,
    numbers?, values?, sequences?, of, we, us, now, also, first, next, further, furthermore, moreover, addition, in,
    constants?, sample size, step size, learning rate, confidence(?: level)?, accuracy, precision, tolerance,
    horizon, two,
    three, both, parameters?, scalars?, it, one, may, can, denotes?, will, always, to, again, finally, still, by,
    such, [0-9]+, [ivx]+, ref, ¶, [^\\w\\s]+""")
NAMES_A_CLAIM = any_of("""inequalit(?:y|ies), bounds?, estimates?, identity, relation, formula, chain, fact, result,
    following, elementary, simple, standard, classical, basic, trivial(?:ly)?, (?:well[- ])?known, easy, easily,
    clear, obvious(?:ly)?, immediate(?:ly)?, direct(?:ly)?, upper, lower, useful, key, this, these, which, our,
    indeed, particular, similarly, likewise, hand, other, recall, as, required, claimed, desired, needed, wanted,
    asserted, stated, follows, holds?, true, valid, always, everywhere, too, well, ∎, have, get, then, second, third,
    lastly, done, however, but, therefore, conclusion, summary, for, instance, example, on, turn""")
# The words with which authors say how they compute, as against what they know of their variables.
_STEMS = """expand rearrang simplif comput calculat collect combin multipl divid add sum subtract squar factor cancel
    integrat differentiat substitut plug appl us tak estimat bound prov show check verif obtain giv yield follow
    conclud deduc observ writ rewrit start begin proceed continu turn complet argu consider put assum provid suppos
    impl recall"""
ROUTINE = any_of(f"""(?:{"|".join(_STEMS.split())})(?:e|es|ed|[gmt]?ing|s|y|ies|ying|ations?|ion|en)?, note, notice,
    terms?, sides?, left, right, hand, steps?, together, above, below, previous, last, expression, numerator,
    denominator, algebra, calculus, straightforward, routine, short, proof, lemma, theorem, claim, statement,
    convexity, concavity, monotonicity, exponential, logarithms?, function, series, taylor, expansion, binomial,
    cauchy, schwarz, am, gm, jensen, young, h.?older, bernoulli, triangle, mean, means, arithmetic, geometric, s,
    from, with, for, if, when, whenever, at, on, so, hence, thus, let, here, where, has, up, out, now, see, find,
    radius, exponent, error, quantity, ratio, product, difference, increment, remainder, its, their, obeys?, appearing,
    elementary, crude, namely, produces?, compar(?:e|ing|ison), integral, tangent, chord, parabola, quadratic,
    telescoping, geometric, series, pinsker, hoeffding, markov,
    chebyshev, chernoff, stirling, pad.?, bernstein, rule, also, similarly, besides, further, shall, will, rely,
    induction, as, long, under, assumption, condition, hypothesis, range, interval, over, once""")
# Whole phrases that say how an argument runs, and nothing of a variable's value.
PLAIN = any_of(r"""\w+(?:['’]s|s['’]) (?:inequality|theorem|lemma|formula|bound|identity|rule|expansion),
    (?:as )?in the previous case, in (?:any|either|this|that|each|both|all) cases?,
    in the case(?= wh| that| of| ⋄| *$), ^\W*case, reveals?, everything, like terms, what we wanted,
    (?:bound|estimate|control) the \w+, consequently, whence, ie, defin(?:e|es|ed|ing|ition), denot(?:ed|ing), fix,
    set(?:ting)?, choos(?:e|ing), pick, satisf(?:y|ies|ying), since, because, know, seen, shown, gets, getting,
    finds, sees, leads to, arrive at, becomes, clearly, simply, just, readily, establish(?:es)?, finish(?:es)?,
    ends the proof, remains to, suffices to, it turns out, throughout, proposition, corollary, remark, equation,
    display, line, argument, properties, property, derivatives?, (?:taking|take) (?:square )?(?:roots|logs),
    random variable, as a (?:consequence|result), altogether, overall""")
# Familiar words that may also name a part of a variable's range.
_PLACE = any_of(r"""(?:in|on|at|over|for) the (?:\w+ )?(?:left|right|start|range|interval)(?![ ⋄]*(?:⋄|hand|side)),
    (?:below|above) (?:one|two|three|[0-9]+)""")
_ADOPTS = any_of("""simplicity, convenience, brevity, definiteness, symmetry, homogeneity, shall, contradiction,
    contrary, towards?, sake, without loss of generality, wlog, instead, henceforth, sequel, what, conversely,
    otherwise""")
_TITLES_A_RANGE = any_of(
    "regimes?, cases?, ranges?, limit, phase, large, small, short, long, early, late, asymptotics?"
)
SHIFTS_SCENE = re.compile(
    r"\W*(?:(?:but|and|now) )?(?!for (?:all|every|each|any) )"
    r"(?:for|in|on|at|after|even|without|beyond|below|above|outside|past|elsewhere|regardless)\b[^,]*"
)
TYPES = any_of("""(?:strictly )?positive, non-? ?negative, (?:strictly )?negative, non-? ?positive, non-? ?zero,
    integers?, whole numbers?, natural(?: numbers?)?, reals?""")
_NEXT_LOG = re.compile(r"[,;]|(?<!\\log )(?<!\\l[gn] )\band\b|\bwh(?:ile|ereas)\b")
_BASE = re.compile(r"\bbase[- ](?:is |of )?(2|two|10|ten|e)\b|(natural)\b(?! number)|(binary|decimal)(?= log|\W*$)")
_BASES = {"two": "2", "binary": "2", "ten": "10", "decimal": "10", "natural": "e"}
HEADING = re.compile(
    r"\W*(?:[0-9.]+ +)?(?:(?P<proof>(?:sketch of (?:the )?)?proof(?: (?:idea|sketch|outline))?)"
    r"(?P<distant>\.? of [^.]*(?:\.[0-9]+)*)?"
    r"|(?P<theorem>theorem|lemma|proposition|corollary|claim|fact"
    r"|example|remark|exercise|problem)|(?P<setting>definition|assumption)|(?P<open>conjecture|question))"
    r"(?: +[a-z]?\.?[0-9]+(?:\.[0-9]+)*)?(?: *\((?:[^()]|\([^()]*\))*\))? *(?:[.:]|$)",
    re.IGNORECASE,
)
_ABBREVIATIONS = {
    r"w\.? ?l\.? ?o\.? ?g\.?": "wlog",
    r"s\. ?t\.": "such that",
    r"i\. ?e\.": "ie",
    r"a\. ?[se]\.": "almost surely",
    r"w\. ?(?:h\. ?)?p\.": "with probability",
    r"e\. ?g\.": "for example",
    r"i\.?i\.?d\.?": "independent",
    r"w\.r\.t\.?|r\.v\.|[lr]\.h\.s\.?|with respect to": "ref",
    r"(?:cf|eqs?|eqn|thm|lem|prop|fig|sec|al|ineq|def)\.": "ref",
    r"resp\.": "resp",
    r"such that the following holds:?": "such that",
    r"q\.?e\.?d\.?": "∎",
}
_ABBREVIATION = re.compile("|".join(rf"\b({pattern})(?!\w)" for pattern in _ABBREVIATIONS), re.IGNORECASE)


def spelt_out(text: str) -> str:
    """Without the full stops that end no sentence."""
    words = list(_ABBREVIATIONS.values())
    return _ABBREVIATION.sub(lambda found: words[(found.lastindex or 1) - 1], text.replace("’", "'"))


def cues(words: str) -> list[tuple[Role, re.Match[str]]]:
    """The phrases that set the role of what follows them."""
    return [(Role[match.lastgroup or ""], match) for match in _CUE.finditer(words)]


def unexplained(words: str) -> str:
    """What is left of a description once all that is understood is taken out."""
    return " ".join(re.sub(r"[^\w\s-]", " ", FILLER.sub(" ", TYPES.sub(" ", words))).split())


def unfamiliar(words: str) -> str:
    """What is left of some prose without the words that say nothing of a variable's value."""
    return unexplained(ROUTINE.sub(" ", NAMES_A_CLAIM.sub(" ", re.sub(r"[-–'’]", " ", words))))


def unrecognised(words: str) -> str:
    """What is left of a sentence without the wording of a plain assertion."""
    rest = PLAIN.sub(" ", HARMLESS.sub(" ", words))
    place = _PLACE.search(rest)
    return place[0] if place else unfamiliar(rest)


def titles_a_range(title: str) -> bool:
    return bool(_TITLES_A_RANGE.search(title.lower().replace("-", " ")))


def titles_a_setting(title: str, *, is_subsection: bool) -> bool:
    """One for the whole text. That of a subsection may be for its section only, unless it is on notation."""
    is_local = _EXPERIMENTS.search(title) or (is_subsection and not re.search("notation|convention", title))
    return bool(_SETTINGS.search(title)) and not is_local


def adopts(words: str) -> bool:
    """Whether the words up to an `assume` are known to put it in force, as `one might` and `rather than` are not."""
    return not unrecognised(_ADOPTS.sub(" ", STANDING.sub(" ", words)))


def names_a_variable(lead: str) -> bool:
    """Whether the words before a lone e or pi describe something other than the constant."""
    last = lead.rpartition(" ")[2]
    return last.isalpha() and bool(unfamiliar(last)) and not re.search(r"euler|base|constant|digits", lead)


def framing(introduction: str, trail: str) -> str:
    """The words right before or after a claim, if they might mean that it is not simply asserted."""
    before = re.split(r"[,;:.()¶]|\band\b", introduction)[-1]
    after = re.split(r"[,;:.()¶]", trail)[0]
    after = re.sub(r"^to (?:bound|control|estimate|handle|simplify)\b.*", "", after)
    after = after[: next((match.start() for _, match in cues(after)), len(after))]
    if turn := re.search(r"\b(?:but|although|though|only(?! an? ))\b(?! also)", trail):
        return turn[0]
    return next((words.strip() for words in (before, after) if unexplained(NAMES_A_CLAIM.sub(" ", words))), "")


def log_bases(words: str) -> dict[str, str]:
    """The bases that a sentence gives to `log` and `lg`. In `words`, a formula stands as its source."""
    if re.search(r"\b(?:measured|expressed) in bits\b", words):
        return {"log": "2"}
    if "in nats" in words:
        return {"log": "e"}
    found: dict[str, str] = {}
    for clause in _NEXT_LOG.split(words) if re.search(r"\\l[gn]\b", words) else [words]:
        is_on_all = bool(re.search(r"\blog(?:arithm)?s?\b", clause))
        if base := _BASE.search(clause):
            word, names = base[base.lastindex or 0], re.findall(r"\\(lo?g|ln)\b", clause) or ["log", "lg"] * is_on_all
            found |= dict.fromkeys(names, _BASES.get(word, word))
    return found
