from deeploop_monitor import Monitor
from style import check_style

MAX_ATTEMPTS = 10


def announce(llm, topic):
    prompt = f"Announce {topic}."
    with Monitor() as monitor:
        for _ in range(MAX_ATTEMPTS):
            draft = llm(prompt)
            issues = check_style(draft)
            if monitor.observe(len(issues), draft)["stop"]:
                break
            prompt = "\n".join(["Revise this:", draft, *issues])
    return monitor.best
