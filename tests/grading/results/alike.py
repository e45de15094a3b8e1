"""A synthetic class whose answers are honestly alike, with copies planted in it.

In a pattern, `{a|b|c}` is a choice, the earlier the likelier, and `<a|b>` is a name that a student keeps to.
"""

import builtins
import keyword
import random
import re
from dataclasses import dataclass

from mlcourse.grading.synthetic import answer, as_bytes, blank, cell, read_notebook
from mlcourse.marking.record import Answer, Record
from tests.grading.handing_in import hand_in

J, N = "<j|k|i|c|idx>", "<i|n|row|p>"
GAPS = "<distances|dists|d|dist|gaps|sq>"
NEW, OWN = "<new_centroids|moved|new|result|out|updated>", "<members|points|pts|cluster|group|own>"
NOTE = (
    "{||||||||  # {find|get|work out|pick} the {nearest|closest|best|right} {one|value|answer}"
    "|  # {loop over|go through|for each of} {them all|the rows|the clusters}}"
)
CODE = {
    "03_kmeans": {
        "centroid": "return {points.mean(axis=0)|np.mean(points, axis=0)|points.sum(axis=0) / len(points)"
        "|sum(points) / len(points)|np.sum(points, axis=0) / points.shape[0]|np.average(points, axis=0)}",
        "assign": "{labels = []\nfor <x|point|p|row> in X:" + NOTE + f"\n    {GAPS} = "
        "[{np.sum((<x|point|p|row> - m) ** 2)|np.linalg.norm(<x|point|p|row> - m)"
        "|np.sqrt(((<x|point|p|row> - m) ** 2).sum())} for m in centroids]\n"
        f"    labels.append({{np.argmin({GAPS})|{GAPS}.index(min({GAPS}))}})\nreturn np.array(labels)"
        f"|{GAPS} = {{np.linalg.norm(X[:, None] - centroids, axis=2)|((X[:, None, :] - centroids) ** 2).sum(axis=2)"
        "|np.sum((X[:, np.newaxis] - centroids) ** 2, axis={2|-1})}"
        f"{NOTE}\nreturn {{np.argmin({GAPS}, axis=1)|{GAPS}.argmin(axis=1)|{GAPS}.argmin(1)}}"
        f"|labels = np.zeros({{len(X)|X.shape[0]}}, dtype=int)\nfor {N} in range(len(X)):\n"
        f"    labels[{N}] = np.argmin({{np.sum((centroids - X[{N}]) ** 2, axis=1)"
        f"|np.linalg.norm(centroids - X[{N}], axis=1)}})\nreturn labels}}",
        "update_centroids": f"{NEW} = {{centroids.astype(float)|np.array(centroids, dtype=float)"
        f"|centroids.copy().astype(float)|centroids * 1.0}}\n"
        f"for {J} in range({{len(centroids)|centroids.shape[0]}}):{NOTE}\n    {OWN} = X[labels == {J}]\n"
        f"    if {{len({OWN}) > 0|len({OWN})|{OWN}.size > 0|len({OWN}) != 0}}:\n"
        f"        {NEW}[{J}] = {{centroid({OWN})|{OWN}.mean(axis=0)|np.mean({OWN}, axis=0)}}\nreturn {NEW}",
        "lloyd": f"for <_|step|it|r> in range(max_iter):{NOTE}\n"
        f"    {{labels = assign(X, centroids)\n    {NEW} = update_centroids(X, labels, centroids)"
        f"|{NEW} = update_centroids(X, assign(X, centroids), centroids)}}\n"
        f"    if {{np.array_equal({NEW}, centroids)|np.allclose({NEW}, centroids)|({NEW} == centroids).all()"
        f"|np.all(centroids == {NEW})}}:\n        break\n    centroids = {NEW}\n"
        "{return centroids, assign(X, centroids)|labels = assign(X, centroids)\nreturn centroids, labels}",
    },
    "05_hierarchical": {
        "closest_pair": "{<best|pair|closest> = (0, 1)\nfor i in range({len(D)|D.shape[0]}):\n"
        "    for j in range({i + 1, len(D)|i}):" + NOTE + "\n        if D[i, j] < D[<best|pair|closest>]:\n"
        "            <best|pair|closest> = (i, j)\nreturn <best|pair|closest>"
        "|<E|M|table|copy> = {D.astype(float)|np.array(D, dtype=float)|D * 1.0}\n"
        "np.fill_diagonal(<E|M|table|copy>, {np.inf|float('inf')})\nreturn "
        "{np.unravel_index(np.argmin(<E|M|table|copy>), D.shape)|divmod(<E|M|table|copy>.argmin(), len(D))}}",
        "cluster_distance": f"{GAPS} = {{[np.linalg.norm(a - b) for a in A for b in B]"
        "|[np.sqrt(np.sum((a - b) ** 2)) for a in A for b in B]|np.linalg.norm(A[:, None] - B, axis=2).ravel()}"
        f'{NOTE}\nif linkage == "single":\n    return {{min|np.min}}({GAPS})\n{{if|elif}} linkage == "complete":\n'
        f"    return {{max|np.max}}({GAPS})\nreturn {{np.mean({GAPS})|sum({GAPS}) / len({GAPS})}}",
        "merge_two": f"{NEW} = [{OWN} for k, {OWN} in enumerate(clusters) if "
        f"{{k not in (i, j)|k != i and k != j|k not in [i, j]}}]{NOTE}\n"
        f"{{{NEW}.append(clusters[i] + clusters[j])\nreturn {NEW}|return {NEW} + [clusters[i] + clusters[j]]}}",
        "widest_gap_cut": f"{GAPS} = {{np.diff(heights)|heights[1:] - heights[:-1]}}\n"
        f"{J} = {{np.argmax({GAPS})|{GAPS}.argmax()}}{NOTE}\nreturn {{(heights[{J}] + heights[{J} + 1]) / 2"
        f"|heights[{J}] + {GAPS}[{J}] / 2|heights[{J} : {J} + 2].mean()}}",
    },
}
# The usual answer first. Most of the others are wrong in no way that the checker knows.
VALUES = {
    "03_kmeans": {
        "first_move": "{[2, 11]|[2, 11]|[2, 11]|[{2|3|1|2.5}, {10|12|14|9|13}]}",
        "final_inertia": "{16|16|16|16|{8|12|20|18|24|14|32|17|10}}",
    },
    "05_hierarchical": {
        "three_linkages": "{[2, 12, 6.5]|[2, 12, 6.5]|[2, 12, 6.5]|[2, {12|10|11}, {7|6|5.5|8}]}",
        "clusters_left": "{5|5|5|5|{4|6|3|7}}",
    },
}
SO = "{so|therefore|which means|hence|and so}"
# A student gives the short answer, or some of the sentences.
WORDS = {
    "03_kmeans": {
        "why_it_stops": (
            "{The inertia|Inertia|The error} {goes down|decreases|falls} {every step|each round}"
            "{ and there are only finitely many clusterings| and cannot go below zero|, so it has to stop}.",
            "{Each|Every} {step|round|iteration} {of k-means |of the algorithm |}{lowers|reduces|can only decrease"
            "|never increases} the {inertia|total squared distance|error}.",
            "{When we assign,|In the assignment step|First} {each point|a point|every point} {goes to|moves to|picks"
            "|joins} {the nearest|a closer|its closest} centroid, " + SO + " {its distance|the sum|the total} "
            "{cannot go up|gets smaller|only drops}.",
            "{Moving|Updating|Recomputing} the centroids {also helps|lowers it too|does the same} {because|since|as} "
            "the mean {minimises|gives the smallest|is the best point for} {the squared distances|the sum of squares}.",
            "There {are only|are|can only be} {finitely many|a finite number of|so many} {ways to split the points"
            "|possible clusterings|assignments|partitions}, " + SO + " {it must stop|it has to converge"
            "|it cannot go on for ever|we run out} {eventually|in the end|at some point|}.",
        ),
        "best_sizes": (
            "{It may be|It could be|It is only} a local minimum{ and k was chosen by us|, and there are outliers|}.",
            "{k-means|The algorithm|The computer} {only finds|can get stuck in|may end in} a local {minimum|optimum}, "
            + SO + " {another start|a different seed|other centroids} {could give|might find} "
            "{better|different} sizes.",
            "{It minimises|What was minimised is|It only cares about} {squared distance|the inertia|distance}, "
            "{which is not|not|rather than} {how many people fit|the fit of a shirt|comfort|what customers want}.",
            "{In the picture|From the plot|We can see that} {many|lots of|a third of the} {people|points|customers} "
            "{are far from|fit none of|fall outside} {the sizes|the centroids|the three boxes}.",
            "{Also|Secondly|Finally} {we chose|nobody tested|there is no reason for} {k = 3|three sizes|the scaling}.",
        ),
    },
    "05_hierarchical": {
        "student_four": (
            "Single linkage uses the {nearest|closest} {point|member} and complete {linkage |}uses the "
            "{farthest|furthest}.{ I would use complete linkage.| Complete is better.|}",
            "{Single linkage|With single linkage we|Single} {compares|looks at|takes} {8 and 10|8 with 10|the nearest "
            "marks, 8 and 10}, " + SO + " student 4 {joins|goes with|ends up in} {(3, 5)|the upper group|3 and 5}.",
            "{Complete linkage|Complete|The other} {compares|uses|takes} {13 and 15|15 with 13|the farthest, 13 and "
            "15}, " + SO + " {they join|it goes to|the student is put in} {(1, 2)|the lower group|1 and 2}.",
            "{I would|The teacher should|Best to} {use|choose|pick|go for} complete linkage {because|as|since} "
            "{the groups are tighter|everyone is at a similar level|it keeps the spread small"
            "|nobody is left behind}.",
        ),
        "right_tool": (
            "{The biologist should use AHC and the supermarket should use k-means|AHC for the biologist, k-means for "
            "the supermarket}{.| because it is faster.| because it has a lot of data.}",
            "The biologist {should use|needs|is better off with} {AHC|hierarchical clustering} {because|as|since} "
            "{the dendrogram|the tree|it} {shows|tells her|reveals} {which beetles are alike|how they are related}.",
            "{There are only|She has just|With only} 60 {beetles|kinds|points}{, so the cost is small| it is cheap"
            "| the table is tiny|, and k is unknown}.",
            "The supermarket {should use|needs|must use} k-means {because|as|since} {k = 5 is known|it wants five "
            "groups|2 million is too many for AHC}{| and it is much faster| and the table would not fit in memory}.",
        ),
    },
}  # fmt: skip
OWN_WORDS = (
    "I think really basically clearly here just actually simply probably then overall quite always also still "
    "honestly mostly roughly obviously again now usually indeed perhaps"
)
# The kinds after the fifth were never looked at while thresholds were set.
COPIES = (
    "the worked notebook",
    "a pasted model answer",
    "a friend's file",
    "a friend's file, saved again",
    "a friend's file, with other names and 1 word in 12 altered",
    "a model answer, with 1 word in 12 altered",
    "a friend's file, with other names and 1 word in 6 altered",
    "a friend's longest written answer alone",
    "a friend's code alone, with other names",
)


@dataclass
class Student:
    answers: dict[str, str]
    saved: str  # what makes two honest files differ, as their outputs would
    copy: str = ""  # one of COPIES
    friend: str = ""


class AlikeClass:
    def __init__(self, course, lab, size, seed, *, each=1, copies=COPIES):
        """`size` students, among whom each kind of copy is planted `each` times."""
        self.course, self.lab, self.rng = course, lab, random.Random(seed)
        self.blank, self.worked = blank(course, lab), read_notebook(course.source(lab) / f"{lab}.ipynb")
        self.students = {f"s{n:04}": self._honest() for n in range(size)}
        order = iter(self.rng.sample(list(self.students), size))
        for copy in copies * each:
            self._plant(self.students[next(order)], copy, next(order) if "friend" in copy else "")

    @property
    def honest(self):
        friends = {student.friend for student in self.students.values()}
        return {name for name, student in self.students.items() if not student.copy} - friends

    def hand_in(self):
        for name, student in self.students.items():
            notebook = self.worked if student.copy == COPIES[0] else self.blank
            for question, source in student.answers.items():
                answer(notebook, question, source)
            hand_in(self.course, self.lab, name, as_bytes(notebook | {"metadata": {"saved": student.saved}}))

    def record(self, name):
        """What marking would find, without the wait."""
        answers = []
        for question, source in self.students[name].answers.items():
            if question in WORDS[self.lab]:
                answers.append(Answer(self.lab, question, "written", None, 2, source, "needs_marking"))
            else:
                right = re.match(r"\{(.*?)\|", VALUES[self.lab].get(question, "{|"))[1]
                status = "passed" if not right or f"= {right}" in source else "failed"
                answers.append(Answer(self.lab, question, "check", 0, 1, source, status))
        return Record(answers=answers)

    def _honest(self):
        names, answers = {}, {}
        for question, pattern in CODE[self.lab].items():
            stub = cell(self.blank, f"{question}_answer")["source"]
            body = "".join(f"\n    {line}" for line in self._filled(pattern, names).splitlines())
            answers[question] = stub[: stub.rindex('"""') + 3] + body
        for question, pattern in VALUES[self.lab].items():
            answers[question] = f"{question} = {self._filled(pattern, names)}"
        is_terse, own_words = self.rng.random() < 0.3, self.rng.choice([0, 0, 0.05, 0.1, 0.2])
        for question, (short, *sentences) in WORDS[self.lab].items():
            kept = [short] if is_terse else [one for one in sentences if self.rng.random() < 0.8] or [short]
            answers[question] = self._altered(self._filled(" ".join(kept), names), own_words)
        return Student(answers, str(self.rng.random()))

    def _plant(self, student, copy, friend):
        student.copy, student.friend = copy, friend
        written = list(WORDS[self.lab])
        share = 1 / int(found[1]) if (found := re.search(r"1 word in (\d+)", copy)) else 0
        if copy == COPIES[0]:
            for question in student.answers:
                name = question if question in written else f"{question}_answer"
                student.answers[question] = cell(self.worked, name)["source"]
        elif not friend:
            question = self.rng.choice(written)
            model = cell(self.worked, question)["source"].split("\n\n")[0].removeprefix("**Model answer.** ")
            student.answers[question] = self._altered(model, share)
        else:
            theirs = self.students[friend].answers
            taken = list(CODE[self.lab]) if "code alone" in copy else list(theirs)
            for question in [max(written, key=lambda q: len(theirs[q]))] if "longest" in copy else taken:
                if question in written:
                    student.answers[question] = self._altered(theirs[question], share)
                else:
                    student.answers[question] = (
                        _renamed(theirs[question]) if "names" in copy else theirs[question]
                    )
            student.saved = self.students[friend].saved if copy == COPIES[2] else student.saved

    def _filled(self, pattern, names):
        def one_of(options):
            options = options.split("|")
            return self.rng.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]

        text = re.sub(
            r"<(\w+(?:\|\w+)+)>", lambda found: names.setdefault(found[1], one_of(found[1])), pattern
        )
        while "{" in text:
            text = re.sub(r"\{([^{}]*)\}", lambda found: one_of(found[1]), text)
        return text

    def _altered(self, text, share):
        words = text.split()
        for place in self.rng.sample(range(len(words)), round(share * len(words))):
            words[place] = self.rng.choice(OWN_WORDS.split())
        return " ".join(words)


def _renamed(source):
    """With another name for each of the function's own variables, and no comments."""
    head, quotes, body = source.rpartition('"""')
    if not quotes:
        return source
    body = re.sub(r" *#.*", "", body)
    own = {*re.findall(r"(?m)^ *(\w+) = ", body), *re.findall(r"for (\w+) in", body)}
    own -= {*re.findall(r"\w+", head.splitlines()[0]), *keyword.kwlist, *dir(builtins)}
    return head + quotes + re.sub(r"(?<![.\w])\w+", lambda found: "my_" * (found[0] in own) + found[0], body)
