"""Random values that a parameter's schema allows."""


def value_for(schema, rng, top=0.0):
    """`top` is the chance that a whole number, or the length of a list, is the largest allowed."""
    form = rng.choice([form for form in schema.get("anyOf", [schema]) if form.get("type") != "null"])
    if "enum" in form:
        return rng.choice(form["enum"])
    if form.get("type") == "array":
        fewest = form.get("minItems", 1)
        count = form.get("maxItems", 3) if top and rng.random() < top else rng.randint(fewest, max(fewest, 3))
        return [value_for(item, rng, top) for item in form.get("prefixItems") or [form["items"]] * count]
    if form.get("type") in ("number", "integer"):
        low, high = form.get("minimum", form.get("exclusiveMinimum", -1e9)), form.get("maximum", 1e9)
        if form["type"] == "integer" and top and rng.random() < top:
            return round(high)
        size = rng.choice([0, 1, 2, 3, rng.random(), 10 ** rng.uniform(-9, 9), -(10 ** rng.uniform(-3, 3)), high])
        size = min(max(size, low), high)
        return round(size) if form["type"] == "integer" else size
    return rng.random() < 0.5 if form.get("type") == "boolean" else rng.choice(["", "A 1", "é<"])
