"""Synthetic, model-written introductory Python exercises, with wrong answers in the manner of beginners."""


def reverse_words(text):
    """Return the words in reverse order, joined by single spaces."""
    return " ".join(reversed(text.split()))


def is_palindrome(text):
    """Say whether text reads the same backwards, ignoring case and spaces."""
    letters = text.lower().replace(" ", "")
    return letters == letters[::-1]


def second_largest(numbers):
    """Return the second largest distinct value, or None if there is none."""
    values = sorted(set(numbers))
    return values[-2] if len(values) > 1 else None


def fizzbuzz(n):
    """Return the FizzBuzz strings for 1 to n."""
    return ["Fizz" * (i % 3 == 0) + "Buzz" * (i % 5 == 0) or str(i) for i in range(1, n + 1)]


def caesar(text, shift):
    """Shift each lower-case letter round the alphabet, and leave other characters alone."""
    return "".join(chr((ord(c) - 97 + shift) % 26 + 97) if "a" <= c <= "z" else c for c in text)


def is_leap_year(year):
    """Say whether year is a Gregorian leap year."""
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def chunks(items, n):
    """Cut items into lists of n. The last may be shorter."""
    return [items[i:i + n] for i in range(0, len(items), n)]


def merge_stock(a, b):
    """Return a new dict with the keys of both, adding the values of shared keys."""
    return {k: a.get(k, 0) + b.get(k, 0) for k in {**a, **b}}


def longest_run(items):
    """Return the length of the longest stretch of equal neighbours."""
    best = run = 0
    for i, item in enumerate(items):
        run = run + 1 if i and item == items[i - 1] else 1
        best = max(best, run)
    return best


def gcd(a, b):
    """Return the greatest common divisor of two positive integers."""
    while b:
        a, b = b, a % b
    return a


def rotate_right(items, k):
    """Return a new list, rotated k >= 0 places to the right."""
    return [items[(i - k) % len(items)] for i in range(len(items))]


def balanced(text):
    """Say whether the round brackets in text match up."""
    depth = 0
    for c in text:
        depth += (c == "(") - (c == ")")
        if depth < 0:
            return False
    return depth == 0


def group_by_length(words):
    """Map each length to the list of words that have it, in their order."""
    groups = {}
    for word in words:
        groups.setdefault(len(word), []).append(word)
    return groups


def to_binary(n):
    """Return n >= 0 as a string of binary digits."""
    return format(n, "b")


def drop_negatives(numbers):
    """Return a new list without the numbers below zero."""
    return [x for x in numbers if x >= 0]


def are_anagrams(a, b):
    """Say whether a and b have the same letters equally often, ignoring case."""
    return sorted(a.lower()) == sorted(b.lower())


def _int(rng, low, high):
    return int(rng.integers(low, high + 1))


def _ints(rng, size, low, high):
    return [_int(rng, low, high) for _ in range(_int(rng, 0, size + 2))]


def _text(rng, size, alphabet):
    return "".join(alphabet[_int(rng, 0, len(alphabet) - 1)] for _ in range(_int(rng, 1, size + 1)))


def _words(rng, size):
    return [_text(rng, 3, "abcde") for _ in range(_int(rng, 0, size + 1))]


def _stock(rng, size):
    return {_text(rng, 0, "abcde"): _int(rng, 0, 9) for _ in range(_int(rng, 0, size + 1))}


def _palindrome_case(rng, size):
    half = _text(rng, size, "abAc ")
    return (half + (half[::-1].lower() if rng.random() < 0.5 else _text(rng, size, "abc")),)


def _anagram_case(rng, size):
    a = _text(rng, size, "abcA")
    shuffled = "".join(a[i] for i in rng.permutation(len(a)))
    return a, (shuffled if rng.random() < 0.4 else _text(rng, size, "abcA"))


EXERCISES = {
    "reverse_words": (reverse_words, [("the cat sat",), ("hello",)], lambda rng, size: (_text(rng, 3 * size, "abcd  "),)),
    "is_palindrome": (is_palindrome, [("Never odd or even",), ("python",)], _palindrome_case),
    "second_largest": (second_largest, [([3, 9, 5],), ([4, 4],)], lambda rng, size: (_ints(rng, size, -6, 9),)),
    "fizzbuzz": (fizzbuzz, [(5,), (15,)], lambda rng, size: (_int(rng, 0, 6 * size),)),
    "caesar": (caesar, [("abc", 1), ("lazy dog", 3)], lambda rng, size: (_text(rng, size, "abmxyz A!"), _int(rng, -3, 8 * size))),
    "is_leap_year": (is_leap_year, [(2024,), (2023,), (1900,)], lambda rng, size: (1600 + _int(rng, 0, 4 * size) * (1, 4, 100)[_int(rng, 0, 2)],)),
    "chunks": (chunks, [([1, 2, 3, 4, 5], 2)], lambda rng, size: (_ints(rng, size, 0, 9), _int(rng, 1, size + 1))),
    "merge_stock": (merge_stock, [({"a": 1, "b": 2}, {"b": 3, "c": 4})], lambda rng, size: (_stock(rng, size), _stock(rng, size))),
    "longest_run": (longest_run, [([1, 2, 2, 2, 3],), ([],)], lambda rng, size: (_ints(rng, 2 * size, 0, 2),)),
    "gcd": (gcd, [(12, 18), (7, 5)], lambda rng, size: (_int(rng, 1, 10 * size), _int(rng, 1, 10 * size))),
    "rotate_right": (rotate_right, [([1, 2, 3, 4], 1)], lambda rng, size: (_ints(rng, size, 0, 9), _int(rng, 0, 2 * size))),
    "balanced": (balanced, [("(a(b))",), ("(()",)], lambda rng, size: (_text(rng, size + 2, "(())x"),)),
    "group_by_length": (group_by_length, [(["a", "to", "be"],)], lambda rng, size: (_words(rng, size),)),
    "to_binary": (to_binary, [(6,), (1,)], lambda rng, size: (_int(rng, 0, 2 ** min(size + 1, 20)),)),
    "drop_negatives": (drop_negatives, [([3, -1, 4],)], lambda rng, size: (_ints(rng, size, -4, 4),)),
    "are_anagrams": (are_anagrams, [("Listen", "silent"), ("cat", "dog")], _anagram_case),
}

_TEXT = '''
def reverse_words(text):
    return text[::-1]

def reverse_words(text):
    out = ""
    for word in text.split():
        out = word + " " + out
    return out

def reverse_words(text):
    words = text.split().reverse()
    return " ".join(words)

def reverse_words(text):
    bits = text.split(" ")
    return " ".join(bits[::-1])

def reverse_words(text):
    w = text.split()
    return " ".join([w[i] for i in range(len(w) - 1, 0, -1)])

def is_palindrome(text):
    text.lower()
    text.replace(" ", "")
    return text == text[::-1]

def is_palindrome(text):
    s = text.lower().replace(" ", "")
    for i in range(len(s)):
        if s[i] == s[-i - 1]:
            return True
        else:
            return False

def is_palindrome(text):
    s = text.lower().strip()
    return s == "".join(reversed(s))

def is_palindrome(text):
    s = [c for c in text.lower() if c != " "]
    half = len(s) // 2
    return s[:half] == s[half:][::-1]

def second_largest(numbers):
    if len(numbers) < 2:
        return None
    return sorted(numbers)[-2]

def second_largest(numbers):
    if len(set(numbers)) < 2:
        return None
    big = 0
    second = 0
    for n in numbers:
        if n > big:
            second = big
            big = n
        elif second < n < big:
            second = n
    return second

def second_largest(numbers):
    top = runner_up = None
    for n in numbers:
        if top is None or n > top:
            runner_up = top
            top = n
    return runner_up

def second_largest(numbers):
    rest = [n for n in numbers if n != max(numbers)]
    return max(rest)

def second_largest(numbers):
    unique = sorted(set(numbers))
    if len(unique) >= 2:
        return unique[1]

def fizzbuzz(n):
    out = []
    for i in range(1, n + 1):
        if i % 3 == 0:
            out.append("Fizz")
        elif i % 5 == 0:
            out.append("Buzz")
        elif i % 15 == 0:
            out.append("FizzBuzz")
        else:
            out.append(str(i))
    return out

def fizzbuzz(n):
    def say(k):
        if k % 15 == 0: return "FizzBuzz"
        if k % 5 == 0: return "Buzz"
        if k % 3 == 0: return "Fizz"
        return k
    return [say(k) for k in range(1, n + 1)]

def fizzbuzz(n):
    res = []
    i = 1
    while i < n:
        word = ""
        if i % 3 == 0:
            word += "Fizz"
        if i % 5 == 0:
            word += "Buzz"
        res.append(word or str(i))
        i += 1
    return res

def fizzbuzz(n):
    L = []
    for x in range(1, n + 1):
        if x % 3 == 0 and x % 5 == 0:
            L.append("FizzBuzz")
        if x % 3 == 0:
            L.append("Fizz")
        if x % 5 == 0:
            L.append("Buzz")
        else:
            L.append(str(x))
    return L

def caesar(text, shift):
    return "".join(chr(ord(c) + shift) if c.islower() else c for c in text)

def caesar(text, shift):
    abc = "abcdefghijklmnopqrstuvwxyz"
    secret = ""
    for ch in text:
        if ch in abc:
            secret += abc[(abc.index(ch) + shift) % 26]
    return secret

def caesar(text, shift):
    for c in text:
        if c.islower():
            text = text.replace(c, chr((ord(c) - 97 + shift) % 26 + 97))
    return text

def caesar(text, shift):
    out = ""
    for c in text:
        if "a" <= c <= "z":
            code = ord(c) + shift
            if code > 122:
                code -= 26
            c = chr(code)
        out += c
    return out

def caesar(text, shift):
    letters = list(text)
    for i, c in enumerate(letters):
        if c.islower():
            letters[i] = chr(97 + (ord(c) - 97 + shift) % 25)
    return "".join(letters)

def is_leap_year(year):
    return year % 4 == 0

def is_leap_year(year):
    if year % 100 == 0:
        return False
    elif year % 400 == 0:
        return True
    return year % 4 == 0

def is_leap_year(year):
    if year % 4 == 0:
        if year % 100 == 0:
            if year % 400 == 0:
                return True
            else:
                return False
    else:
        return False

def is_leap_year(year):
    if year % 400 == 0 or year % 4 == 0 and year % 100 != 0:
        return "True"
    return "False"

def chunks(items, n):
    return [items[i * n:(i + 1) * n] for i in range(len(items) // n)]

def chunks(items, n):
    out, cur = [], []
    for x in items:
        cur.append(x)
        if len(cur) == n:
            out.append(cur)
            cur = []
    out.append(cur)
    return out

def chunks(items, n):
    pieces = []
    for i in range(0, len(items), n):
        pieces.append(items[i:n])
    return pieces

def chunks(items, n):
    done = []
    box = []
    for thing in items:
        box.append(thing)
        if len(box) == n:
            done.append(box)
            box.clear()
    if box:
        done.append(box)
    return done

def merge_stock(a, b):
    both = dict(a)
    both.update(b)
    return both

def merge_stock(a, b):
    total = {}
    for key in a:
        total[key] = a[key] + b.get(key, 0)
    return total

def merge_stock(a, b):
    c = a.copy()
    for k, v in b.items():
        c[k] += v
    return c

def merge_stock(a, b):
    new = {}
    for k1 in a:
        for k2 in b:
            if k1 == k2:
                new[k1] = a[k1] + b[k2]
            else:
                new[k1] = a[k1]
                new[k2] = b[k2]
    return new

def longest_run(items):
    return max([items.count(x) for x in items], default=0)

def longest_run(items):
    best = 0
    run = 1
    for i in range(1, len(items)):
        if items[i] == items[i - 1]:
            run += 1
        else:
            best = max(best, run)
            run = 1
    return best

def longest_run(items):
    if not items:
        return 0
    streak = 1
    for a, b in zip(items, items[1:]):
        if a == b:
            streak += 1
    return streak

def longest_run(items):
    best = n = 0
    prev = 0
    for x in items:
        if x == prev:
            n += 1
        else:
            n = 0
        prev = x
        if n > best:
            best = n
    return best

def longest_run(items):
    longest = count = 1
    for i in range(len(items) - 1):
        count = count + 1 if items[i] == items[i + 1] else 1
        longest = max(longest, count)
    return longest

def gcd(a, b):
    best = 1
    for d in range(1, min(a, b)):
        if a % d == 0 and b % d == 0:
            best = d
    return best

def gcd(a, b):
    while b != 0:
        a = b
        b = a % b
    return a

def gcd(a, b):
    if b == 0:
        return a
    gcd(b, a % b)

def gcd(a, b):
    for i in range(2, a + 1):
        if a % i == 0 and b % i == 0:
            return i
    return 1

def rotate_right(items, k):
    return items[-k:] + items[:-k]

def rotate_right(items, k):
    out = list(items)
    for _ in range(k):
        if out:
            out.append(out.pop(0))
    return out

def rotate_right(items, k):
    new = items
    for i in range(len(items)):
        new[(i + k) % len(items)] = items[i]
    return new

def rotate_right(items, k):
    k = k % len(items)
    cut = len(items) - k
    return items[cut:] + items[:cut]

def balanced(text):
    return text.count("(") == text.count(")")

def balanced(text):
    stack = []
    for c in text:
        if c == "(":
            stack.append(c)
        elif c == ")":
            stack.pop()
    return stack == []

def balanced(text):
    opened = 0
    for c in text:
        if c == "(":
            opened += 1
        if c == ")":
            opened -= 1
        if opened < 0:
            return False
    return True

def balanced(text):
    while "()" in text:
        text = text.replace("()", "")
    return len(text) == 0

def group_by_length(words):
    return {len(w): [w] for w in words}

def group_by_length(words):
    d = {}
    for w in words:
        if len(w) not in d:
            d[len(w)] = []
        else:
            d[len(w)].append(w)
    return d

def group_by_length(words):
    groups = dict.fromkeys([len(w) for w in words], [])
    for w in words:
        groups[len(w)].append(w)
    return groups

def group_by_length(words):
    table = {}
    for word in words:
        size = len(word)
        if size in table:
            table[size] += word
        else:
            table[size] = [word]
    return table

def to_binary(n):
    s = ""
    while n > 0:
        s = str(n % 2) + s
        n //= 2
    return s

def to_binary(n):
    if n == 0:
        return "0"
    digits = ""
    while n:
        digits += str(n % 2)
        n = n // 2
    return digits

def to_binary(n):
    return bin(n).strip("0b")

def to_binary(n):
    bits = []
    while n >= 1:
        bits.insert(0, str(n % 2))
        n = n / 2
    return "".join(bits) or "0"

def drop_negatives(numbers):
    keep = numbers[:]
    for x in keep:
        if x < 0:
            keep.remove(x)
    return keep

def drop_negatives(numbers):
    return [x for x in numbers if x > 0]

def drop_negatives(numbers):
    copy = list(numbers)
    for i in range(len(copy)):
        if copy[i] < 0:
            del copy[i]
    return copy

def drop_negatives(numbers):
    good = []
    for num in numbers:
        if num >= 0:
            good.append(num)
        return good

def are_anagrams(a, b):
    return set(a.lower()) == set(b.lower())

def are_anagrams(a, b):
    return list(a.lower()).sort() == list(b.lower()).sort()

def are_anagrams(a, b):
    a, b = a.lower(), b.lower()
    for letter in a:
        if a.count(letter) != b.count(letter):
            return False
    return True

def are_anagrams(a, b):
    first = "".join(sorted(a)).lower()
    second = "".join(sorted(b)).lower()
    return first == second
'''

WRONG = [(source[4:source.index("(")], source + "\n") for source in _TEXT.strip().split("\n\n")]
