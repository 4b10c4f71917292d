"""A client of the Language Server Protocol, as small as the tests allow."""

import json
import subprocess
import threading

from support import GCNREGS, Case


def frame(message, encoding="utf-8"):
    """Takes a message without its "jsonrpc", or the bytes of a body."""
    if not isinstance(message, bytes):
        message = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode(encoding)
    return b"Content-Length: %d\r\n\r\n%s" % (len(message), message)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position(text, marked):
    """Where the "|" of a piece of the text stands."""
    lines = text[: text.index(marked.replace("|", "")) + marked.index("|")].split("\n")
    return {"line": len(lines) - 1, "character": units(lines[-1])}


def offset(text, place):
    lines = text.split("\n")
    start = lines[place["line"]].encode("utf-16-le")[: 2 * place["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: place["line"]]) + len(start)


def covered(text, span):
    return text[offset(text, span["start"]) : offset(text, span["end"])]


def edited(text, edits):
    for edit in reversed(sorted(edits, key=lambda edit: offset(text, edit["range"]["start"]))):
        start, end = (offset(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Editor:
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 1 << 30, "character": 0}}

    def __init__(self, *flags, capabilities=None, initializes=True, **options):
        pipe = subprocess.PIPE
        command = [GCNREGS, "server", *map(str, flags)]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **options)
        # A server that never answers would otherwise hold up the suite for good.
        self.watchdog = threading.Timer(300, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()
        self.count = 0
        self.texts, self.versions = {}, {}
        self.published = []  # The parameters of each publishDiagnostics.
        self.asked = []  # The server's own requests.
        self.replies = {}
        if initializes:
            self.ask("initialize", capabilities=capabilities or {})
            self.notify("initialized")

    def kill(self):
        self.watchdog.cancel()
        self.process.kill()
        with self.process:  # This closes the pipes, and waits.
            pass

    def send(self, *messages, encoding="utf-8"):
        """A pipe hands over up to 4,096 bytes in one piece, so the server sees them together."""
        self.process.stdin.write(b"".join(frame(one, encoding) for one in messages))
        self.process.stdin.flush()

    def receive(self):
        header = self.process.stdout.readline()
        assert header.startswith(b"Content-Length: "), f"the server wrote {header}"
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(int(header.split()[1])))
        if "method" not in message:
            self.replies[message["id"]] = message
        elif "id" in message:
            self.asked.append(message)
            self.send({"id": message["id"], "result": None})
        else:
            self.published.append(message["params"])

    def request(self, method, **params):
        self.count += 1
        return {"id": self.count, "method": method, "params": params}

    def reply_to(self, request):
        while request["id"] not in self.replies:
            self.receive()
        return self.replies.pop(request["id"])

    def ask(self, method, **params):
        self.send(request := self.request(method, **params))
        reply = self.reply_to(request)
        assert "result" in reply, reply
        return reply["result"]

    def about(self, path, method, **params):
        return self.ask(f"textDocument/{method}", textDocument={"uri": path.as_uri()}, **params)

    def notify(self, method, **params):
        self.send({"method": method, "params": params})

    def change(self, path, text):
        """The message that opens the file with a text, or changes it to that."""
        self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        is_open, self.texts[path] = path in self.texts, text
        if is_open:
            params = {"textDocument": document, "contentChanges": [{"text": text}]}
            return {"method": "textDocument/didChange", "params": params}
        document.update(languageId="asm", text=text)
        return {"method": "textDocument/didOpen", "params": {"textDocument": document}}

    def type(self, path, text):
        self.send(self.change(path, text))
        return path

    def close(self, path):
        del self.texts[path]
        self.notify("textDocument/didClose", textDocument={"uri": path.as_uri()})

    def diagnostics(self, path):
        """A request is answered only after its document's diagnostics are out."""
        self.about(path, "codeLens")
        own = [one["diagnostics"] for one in self.published if one["uri"] == path.as_uri()]
        return own[-1] if own else []

    def codes(self, path):
        return [diagnostic["code"] for diagnostic in self.diagnostics(path)]

    def hints(self, path, first=0, last=1 << 30):
        """By the text of their lines."""
        span = {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}
        lines = self.texts[path].split("\n")
        hints = self.about(path, "inlayHint", range=span)
        return {lines[hint["position"]["line"]].strip(): hint["label"] for hint in hints}

    def lenses(self, path):
        """Pairs of a line's text and a title."""
        lines = self.texts[path].split("\n")
        return [
            (lines[lens["range"]["start"]["line"]].strip(), lens["command"]["title"])
            for lens in self.about(path, "codeLens")
        ]

    def hover(self, path, marked):
        hover = self.about(path, "hover", position=position(self.texts[path], marked))
        return hover and hover["contents"]["value"].split("\n")

    def actions(self, path, diagnostic):
        """By title, the text that each would make."""
        context = {"diagnostics": [diagnostic]}
        return {
            action["title"]: edited(self.texts[path], action["edit"]["changes"][path.as_uri()])
            for action in self.about(path, "codeAction", range=diagnostic["range"], context=context)
            if action["diagnostics"] == [diagnostic]
        }


class Served(Case):
    def setUp(self):
        super().setUp()
        self.editor = self.start()
        self.path = self.folder / "k.s"

    def start(self, *flags, **options):
        editor = Editor(*flags, **options)
        self.addCleanup(editor.kill)
        return editor

    def type(self, text, name="k.s"):
        return self.editor.type(self.folder / name, text)

    def codes(self, text, name="k.s"):
        return self.editor.codes(self.type(text, name))

    def only_diagnostic(self, path):
        (diagnostic,) = self.editor.diagnostics(path)
        return diagnostic

    def text_at(self, location):
        """The file's name, the line counted from 1, and the text that the range covers."""
        files = [*self.editor.texts, *self.folder.rglob("*")]
        path = next(path for path in files if path.as_uri() == location["uri"])
        text = self.editor.texts[path] if path in self.editor.texts else path.read_text()
        return path.name, location["range"]["start"]["line"] + 1, covered(text, location["range"])

    def notes_of(self, diagnostic):
        return [self.text_at(note["location"]) for note in diagnostic["relatedInformation"]]
