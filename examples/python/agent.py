"""An agent that reaches its model and its tools through the gate, with the standard library alone.

    TRISLUICE_URL=... TRISLUICE_KEY=... python3 agent.py RUN_ID GOAL

The same RUN_ID again resumes the run. `trisluice replay RUN_ID -- python3 agent.py` replays it.
"""

import json
import os
import sys
import urllib.error
import urllib.request

MODEL = os.environ.get("AGENT_MODEL", "gpt-4o-mini")
MOST_TURNS = 20


def gate(path, body=None, headers=None):
    request = urllib.request.Request(
        os.environ["TRISLUICE_URL"].rstrip("/") + "/api/v1" + path,
        data=None if body is None else json.dumps(body).encode(),
        headers={
            "Authorization": "Bearer " + os.environ["TRISLUICE_KEY"],
            "Content-Type": "application/json",
            **(headers or {}),
        },
    )
    try:
        with urllib.request.urlopen(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        sys.exit(f"{path}: {error.read().decode()}")


def tools_of(run):
    """The tools are recorded, so that a resumed or replayed run tells the model of the same ones."""
    step = {"step_id": "tools", "type": "read", "name": "tools"}
    found = gate(f"/runs/{run}/records/find", step)
    if found["status"] == "absent":
        found = gate(f"/runs/{run}/records", {**step, "output": gate("/tools")["items"]})
    return [
        {
            "type": "function",
            "function": {
                "name": tool["tool"],
                "description": tool.get("description", ""),
                "parameters": tool["input_schema"],
            },
        }
        for tool in found["output"]
        if tool["executed_by"] == "gate"
    ]


def call_tool(run, step, function):
    """A step's id is its place in the run, and never the model's own id for the call."""
    proposal = {"step_id": step, "tool": function["name"], "params": json.loads(function["arguments"])}
    call = gate(f"/runs/{run}/calls?wait=25", proposal)
    while call["status"] in ("pending", "executing"):
        call = gate(f"/runs/{run}/calls/{step}?wait=25")
    told = {key: call[key] for key in ("status", "reason", "edited", "result") if key in call}
    return json.dumps(told, sort_keys=True)


def main():
    run = os.environ.get("TRISLUICE_RUN") or sys.argv[1]
    brief = {"goal": sys.argv[2]} if len(sys.argv) > 2 else {}
    gate("/runs", {"run_id": run, "env": {"model": MODEL}, **brief})
    messages = [{"role": "user", "content": gate(f"/runs/{run}/resumption")["goal"]}]
    tools = tools_of(run)

    for turn in range(1, MOST_TURNS + 1):
        request = {"model": MODEL, "messages": messages, "tools": tools}
        step = {"Trisluice-Run": run, "Trisluice-Step": f"turn-{turn}"}
        message = gate("/openai/chat/completions", request, step)["choices"][0]["message"]
        if not message.get("tool_calls"):
            gate(f"/runs/{run}/finish", {"status": "completed", "output": message["content"]})
            return print(message["content"])
        messages.append(message)
        for number, asked in enumerate(message["tool_calls"], 1):
            result = call_tool(run, f"turn-{turn}-call-{number}", asked["function"])
            messages.append({"role": "tool", "tool_call_id": asked["id"], "content": result})
    gate(f"/runs/{run}/finish", {"status": "failed", "output": "Too many turns."})


if __name__ == "__main__":
    if len(sys.argv) < 2 and not os.environ.get("TRISLUICE_RUN"):
        sys.exit(__doc__)
    main()
