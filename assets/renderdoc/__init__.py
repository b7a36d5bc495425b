"""RenderDoc's extension: "Open in stripscope" sends the selected draw to a new window."""
import json
import os
import subprocess
import tempfile

TITLE = "Open in stripscope"
# Windows then makes no console for it. Python has this name only from 3.7 on.
DETACHED_PROCESS = 8


def register(version, context):
    import qrenderdoc as qrd

    menus = context.Extensions()
    menus.RegisterWindowMenu(qrd.WindowMenu.Tools, [TITLE], open_selected)
    menus.RegisterContextMenu(qrd.ContextMenu.EventBrowser_Event, [TITLE], open_selected)
    menus.RegisterPanelMenu(qrd.PanelMenu.MeshPreview, [TITLE], open_selected)


def open_selected(context, data):
    try:
        send_selected(context)
    except Exception as cause:
        context.Extensions().ErrorDialog(str(cause), TITLE)


def send_selected(context):
    from .frame import Failure, Reader, Records

    if not context.IsCaptureLoaded():
        raise ValueError("Open a capture and select a draw call first.")
    name, event = os.path.basename(context.GetCaptureFilename()), context.CurEvent()
    failures = []
    with tempfile.TemporaryFile() as file:

        def read(controller):
            # What is raised on the replay's thread would not reach this one.
            try:
                Reader(controller, Records(file)).read(name, event)
            except Exception as cause:
                failures.append(cause.args[-1] if isinstance(cause, Failure) else repr(cause))

        context.Replay().BlockInvoke(read)
        if failures:
            raise ValueError("Nothing was sent: {}.".format(failures[0]))
        file.seek(0)
        start(file)


def start(records):
    with open(os.path.join(os.path.dirname(__file__), "extension.json"), encoding="utf-8") as file:
        program = json.load(file)["program"]
    try:
        nowhere = subprocess.DEVNULL
        flags = DETACHED_PROCESS if os.name == "nt" else 0
        subprocess.Popen([program, "-"], stdin=records, stdout=nowhere, stderr=nowhere, creationflags=flags)
    except OSError as cause:
        advice = "If it has moved, run `stripscope install-extension` again."
        raise ValueError("{} did not start: {}. {}".format(program, cause.strerror, advice))
