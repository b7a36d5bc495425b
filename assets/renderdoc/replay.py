"""Run by stripscope, in Python or in `qrenderdoc --python`: replays one capture and ends.

It writes nothing unless RenderDoc's module is there, so that the next interpreter is tried.
"""
import os
import sys
import traceback


def replay(folder, capture, event):
    import renderdoc as rd

    sys.dont_write_bytecode = True
    sys.path.insert(0, folder)
    from stripscope.frame import Failure, Reader, Records, require

    path = os.path.join(folder, "records")

    class Watched(Records):
        def write(self, *record):
            # stripscope removes the folder as it ends.
            if not os.path.exists(path):
                os._exit(1)
            super().write(*record)

    records = Watched(open(path, "ab"))
    try:
        # qrenderdoc has done this already.
        if "pyrenderdoc" not in globals():
            rd.InitialiseReplay(rd.GlobalEnvironment(), [])
        file = rd.OpenCaptureFile()
        require(file.OpenFile(capture, "", None))
        records.write("loading", 0)
        options = rd.ReplayOptions()
        options.optimisation = rd.ReplayOptimisationLevel.Fastest
        result, controller = file.OpenCapture(options, lambda done: records.write("loading", done))
        require(result)
        replays_all = "STRIPSCOPE_REPLAY_ALL" in os.environ
        name = os.fsencode(os.path.basename(capture)).decode(errors="replace")
        Reader(controller, records).read(name, int(event) if event else None, replays_all)
    except Failure as failure:
        records.write("failed", dict(zip(("code", "message"), failure.args)))
    except Exception:
        records.write("failed", {"code": "Script", "message": traceback.format_exc(-1)})


try:
    replay(*(os.environ.get("STRIPSCOPE_" + name) for name in ("FOLDER", "CAPTURE", "EVENT")))
except Exception as cause:
    os.write(2, "{}\n".format(cause).encode(errors="replace"))
finally:
    # Otherwise qrenderdoc would go on to open its window.
    os._exit(0)
