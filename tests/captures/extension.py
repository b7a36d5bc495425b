"""usage: extension.py EXTENSIONS CAPTURE SENT

Stands in for RenderDoc's window around a real replay. It chooses the installed extension's menu
item on the first event and on the last draw, keeps what is sent, and prints what it has seen.
"""
import io
import json
import os
import sys
from types import SimpleNamespace
from unittest import mock

import renderdoc as rd

extensions, capture, sent = sys.argv[1:]
sys.path.insert(0, extensions)
import stripscope
from stripscope.frame import Reader, Records

rd.InitialiseReplay(rd.GlobalEnvironment(), [])
file = rd.OpenCaptureFile()
file.OpenFile(capture, "", None)
_, controller = file.OpenCapture(rd.ReplayOptions(), None)
seen = {"errors": []}


def start(command, stdin, **_):
    seen["command"] = command
    with open(sent, "wb") as copy:
        copy.write(stdin.read())


draws = [own for own in controller.GetRootActions() if own.flags & rd.ActionFlags.Drawcall]
for event in 1, draws[-1].eventId:
    window = SimpleNamespace(
        IsCaptureLoaded=lambda: True,
        GetCaptureFilename=lambda: capture,
        CurEvent=lambda: event,
        Replay=lambda: SimpleNamespace(BlockInvoke=lambda work: work(controller)),
        Extensions=lambda: SimpleNamespace(ErrorDialog=lambda text, _: seen["errors"].append(text)),
    )
    with mock.patch("subprocess.Popen", start):
        stripscope.open_selected(window, {})

records = io.BytesIO()
Reader(controller, Records(records)).read("")
seen["replays"] = records.getvalue().count(b'{"replaying"')
print(json.dumps(seen), flush=True)
os._exit(0)
