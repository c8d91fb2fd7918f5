import re

FILLERS = re.compile(r"\b(very|really|just|simply|basically|actually)\b", re.IGNORECASE)


def check_style(text):
    """One issue for each filler word."""
    return [f'Remove "{word}".' for word in FILLERS.findall(text)]
