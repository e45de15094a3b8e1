"""Synthetic, model-written wrong answers to introductory Python exercises."""


def count_vowels(text):
    return sum(ch in "aeiou" for ch in text.lower())


def running_total(numbers):
    return [sum(numbers[:i + 1]) for i in range(len(numbers))]


def is_prime(n):
    return n > 1 and all(n % d for d in range(2, n))


def word_counts(text):
    words = text.lower().split()
    return {w: words.count(w) for w in words}


def median(numbers):
    s = sorted(numbers)
    return (s[len(s) // 2] + s[(len(s) - 1) // 2]) / 2


def remove_duplicates(items):
    return list(dict.fromkeys(items))


def digit_sum(n):
    return sum(int(d) for d in str(abs(n)))


def ints(rng, size):
    return (rng.integers(-size - 3, size + 4, size).tolist(),)


def text(rng, size):
    return (" ".join(rng.choice(["the", "The", "cat", "Apple", "up", "on", "sky", "I", "see"], size).tolist()),)


EXERCISES = {
    "count_vowels": (count_vowels, [("hello",), ("Aeiou",), ("",)], text),
    "running_total": (running_total, [([1, 2, 3],), ([],)], ints),
    "is_prime": (is_prime, [(7,), (9,), (2,), (1,)], lambda rng, size: (int(rng.integers(0, size + 5)),)),
    "word_counts": (word_counts, [("a b a",), ("",)], text),
    "median": (median, [([3, 1, 2],), ([4, 1, 2, 9],)], ints),
    "remove_duplicates": (remove_duplicates, [([3, 1, 3, 2],), ([],)], ints),
    "digit_sum": (digit_sum, [(123,), (105,)], lambda rng, size: (int(rng.integers(-40 * size, 90 * size)),)),
}
SOURCES = '''
def count_vowels(text):
    return len([c for c in text if c in "aeiou"])

def count_vowels(text):
    n = 0
    for v in "aeiou":
        if v in text.lower():
            n += 1
    return n

def count_vowels(text):
    n = 0
    for c in text.lower():
        if c == "a" or "e" or "i" or "o" or "u":
            n += 1
    return n

def count_vowels(text):
    n = 0
    for i in range(1, len(text)):
        if text[i] in "aeiouAEIOU":
            n += 1
    return n

def running_total(numbers):
    return [sum(numbers[:i]) for i in range(len(numbers))]

def running_total(numbers):
    for i in range(1, len(numbers)):
        numbers[i] += numbers[i - 1]

def running_total(numbers):
    out = []
    for x in numbers:
        total = 0
        total += x
        out.append(total)
    return out

def running_total(numbers):
    return numbers[:1] + [numbers[i] + numbers[i - 1] for i in range(1, len(numbers))]

def is_prime(n):
    for d in range(2, n):
        if n % d == 0:
            return False
        else:
            return True

def is_prime(n):
    if n < 2:
        return False
    for d in range(2, int(n ** 0.5)):
        if n % d == 0:
            return False
    return True

def is_prime(n):
    return all(n % d != 0 for d in range(2, n))

def is_prime(n):
    return n > 1 and n % 2 != 0 and n % 3 != 0

def word_counts(text):
    d = {}
    for w in text.lower().split():
        d[w] += 1
    return d

def word_counts(text):
    d = {}
    for w in text.lower().split():
        if w in d:
            d[w] += 1
        else:
            d[w] = 0
    return d

def word_counts(text):
    text.lower()
    words = text.split()
    return {w: words.count(w) for w in words}

def word_counts(text):
    return {w: text.lower().count(w) for w in text.lower()}

def median(numbers):
    return sorted(numbers)[len(numbers) // 2]

def median(numbers):
    s = numbers.sort()
    return s[len(s) // 2]

def median(numbers):
    s = sorted(numbers)
    m = len(s) // 2
    if len(s) % 2 == 1:
        return s[m]
    return s[m - 1] + s[m] / 2

def median(numbers):
    return sum(numbers) / len(numbers)

def remove_duplicates(items):
    return list(set(items))

def remove_duplicates(items):
    return [x for x in items if items.count(x) == 1]

def remove_duplicates(items):
    for x in items:
        if items.count(x) > 1:
            items.remove(x)
    return items

def remove_duplicates(items):
    out = []
    for x in items:
        if x not in items:
            out.append(x)
    return out

def digit_sum(n):
    return sum(int(c) for c in str(n))

def digit_sum(n):
    n, total = abs(n), 0
    while n > 0:
        total += n % 10
        n = n / 10
    return total

def digit_sum(n):
    n, total = abs(n), 0
    while n > 10:
        total += n % 10
        n //= 10
    return total + n

def digit_sum(n):
    total = ""
    for c in str(abs(n)):
        total += c
    return int(total)
'''
WRONG = [(s[4:s.index("(")], s + "\n") for s in SOURCES.strip().split("\n\n")]
