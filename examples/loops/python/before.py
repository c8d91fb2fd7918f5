from style import check_style

MAX_ATTEMPTS = 10


def announce(llm, topic):
    prompt = f"Announce {topic}."
    for _ in range(MAX_ATTEMPTS):
        draft = llm(prompt)
        issues = check_style(draft)
        if not issues:
            break
        prompt = "\n".join(["Revise this:", draft, *issues])
    return draft
