"""Python's and NumPy's commonest error messages, put into plain words."""

import re

# A pattern to look for in "ErrorType: message", and what such an error means.
MEANINGS = {
    r"^NameError: name '(sqrt|exp|log|mean|median|std|dot|array|zeros|ones|arg\w+|where|sign|inf|pi)'": "That "
    "name is NumPy's, so it needs `np.` in front.",
    r"^NameError": "Nothing of that name has been given a value. Check the spelling, that a line above sets it, "
    "and that its cell has been run. A function from a module needs the module's name in front.",
    r"^UnboundLocalError": "That variable is read before it has a value. If it is set only inside an `if` or a loop, "
    "that part did not run for this input. If it has the name of a function, as in `f = f(x)`, it hides that function.",
    r"'NoneType'": "Something here is `None`. That is what a function without a `return` gives, and so do methods "
    "such as `.sort()` and `.append()`, which work in place.",
    r"Cannot interpret .* as a data type": "NumPy takes a shape as one argument, in brackets of its own, as in "
    "`np.zeros((rows, columns))`. The same goes for `np.array([a, b])`.",
    r"ndarray' object has no attribute '(append|insert|extend|pop|remove|index)'": "That is a method of lists, and "
    "this is an array, whose size is fixed. `np.append(a, b)` makes a new one, and `list(a)` makes a list.",
    r"cannot be interpreted as an integer": "A whole number was needed here, as a size, a range or an axis. The "
    "second argument of `np.max` or `np.sum` is an axis; for the larger of two numbers, use `max(a, b)`.",
    r"cannot reshape array": "A new shape must hold just as many numbers as the old one. Print `.shape` first.",
    r"invalid index to scalar|object is not (subscriptable|iterable)|has no len": "This treats something as a list "
    "or array when it is not one. Is it a single number, or a function that has not been called?",
    r"bitwise_xor|for \^": "In Python `^` is not a power. A power is `**`.",
    r"matmul: Input operand|shapes .* not aligned": "A dot product needs two things of the same length, and these "
    "differ. Print each one's `.shape`.",
    r"could not (be )?broadcast": "Arithmetic on two arrays needs shapes that fit together, and "
    "these do not. Print each one's `.shape`.",
    r"truth value of an array": "`if`, `while`, `and`, `or`, `in`, `min` and `max` need one True or False, "
    "and were given a whole array. To decide for each number, use a loop, or `np.where` with `&` and `|`, and "
    "brackets round each comparison, as in `(a > 0) & (b > 0)`. To ask about them all at once, use `np.all`, "
    "`np.any` or `np.array_equal`.",
    r"object is not callable": "Brackets straight after a value try to call it. Is a `*` missing, or does a "
    "variable have the name of a function?",
    r"unsupported operand .*'list'|can't multiply sequence": "Arithmetic does not work on the numbers in a plain "
    "list. `np.array(...)` turns one into an array.",
    r"converted to Python scalars": "A single number was needed, and this is an array. If it holds just one, "
    "`[0]` takes it out.",
    r"Cannot cast ufunc|convert float (infinity|NaN) to int": "An array of integers has no room for fractions or "
    "`np.inf`. `.astype(float)` makes a copy that has.",
    r"used as indices must be of integer|only integers, slices": "An index must be an integer, and even 2.0 is "
    "not one. Use `int(...)`, or `.astype(int)` for an array.",
    r"pop index out of range|list assignment index": "That index is past the end of the list as it now stands. "
    "Taking an item out moves all the later ones down, and only `append` makes a list longer.",
    r"is out of bounds|index out of range": "That index is past the end. Compare it with the length of what it "
    "indexes, at that moment.",
    r"^KeyError": "The dict has no such key, or not yet.",
}


def meaning_of(kind: str, text: str) -> str:
    """Empty if we have nothing to add."""
    return next((words for pattern, words in MEANINGS.items() if re.search(pattern, f"{kind}: {text}")), "")
