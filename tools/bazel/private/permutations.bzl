"""Splits permutations into parts that one action can take, and names them as a manifest's {variant} does."""

_UNDEFINED = "-"

def as_file_name(text):
    return "".join([letter if letter.isalnum() or letter in "-." else "_" for letter in text.elems()])

def check_permutations(axes, exclusions):
    """Fails on what a manifest cannot say.

    Args:
      axes: Each macro, with its values.
      exclusions: Dicts that give some of the macros a list of values.
    """
    for macro, values in axes.items():
        if not values or any([letter in value for value in values for letter in ",{}".elems()]):
            fail("the macro '%s' needs one value or more, with no comma or brace in any" % macro)
    for exclusion in exclusions:
        for macro, values in exclusion.items():
            for value in values:
                if value not in axes.get(macro, []):
                    fail("'exclude' names %s=%s, which is not among the permutations" % (macro, value))

def _count(axes):
    count = 1
    for values in axes.values():
        count *= len(values)
    return count

def _narrow(exclusions, axes):
    narrowed = [
        {macro: [value for value in values if value in axes[macro]] for macro, values in exclusion.items()}
        for exclusion in exclusions
    ]
    return [exclusion for exclusion in narrowed if all(exclusion.values())]

def _variants(axes, exclusions):
    # Each has its name so far, and the exclusions that it may still fit.
    variants = [("", exclusions)]
    for macro, values in axes.items():
        endings = {value: "" if value == _UNDEFINED else "." + as_file_name(macro + "_" + value) for value in values}
        variants = [
            (name + endings[value], [each for each in fitting if value in each.get(macro, values)])
            for name, fitting in variants
            for value in values
        ]
    return [name for name, fitting in variants if not fitting]

def split_permutations(axes, exclusions, most):
    """Gives the first macros one value in each part, so that neighbours, which share most, stay together.

    Args:
      axes: Each macro, with its values.
      exclusions: Dicts that give some of the macros a list of values.
      most: How many permutations a part may have.

    Returns:
      Structs with the `axes` and `exclusions` of a part, and the names of its `variants`.
    """
    parts = [axes]
    for macro, values in axes.items():
        if _count(parts[0]) > most:
            parts = [part | {macro: [value]} for part in parts for value in values]
    result = []
    for part in parts:
        narrowed = _narrow(exclusions, part)
        variants = _variants(part, narrowed)
        if variants:
            result.append(struct(axes = part, exclusions = narrowed, variants = variants))
    return result
