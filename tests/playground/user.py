"""Someone at the playground through Flask's test client, sending forms as a browser would."""

import copy
import io
import tomllib
from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import BytecodeCache

from bot.replay.case import read_cases
from bot.replay.runner import run_case
from bot.web.playground.app import create_app
from bot.web.playground.server import first_visit

CASES = Path(__file__).parent.parent / "cases"
HARBOURS = (Path(__file__).parent / "harbours.wiki").read_text()  # a tracker that no sample has


def words(element):
    return " ".join(element.get_text().split())


def _value(field):
    if field.name == "textarea":
        return field.get_text().removeprefix("\n")
    if field.name == "select":
        option = field.select_one("[selected]") or field.option
        return option.get("value", option.get_text())
    return field.get("value", "")


class _CompiledTemplates(BytecodeCache):
    """Shared by every User, since compiling them takes longer than most tests do."""

    def __init__(self):
        self._code = {}

    def load_bytecode(self, bucket):
        bucket.code = self._code.get(bucket.key)

    def dump_bytecode(self, bucket):
        self._code[bucket.key] = bucket.code


_TEMPLATES = _CompiledTemplates()


class User:
    def __init__(self, game="fights"):
        self.visit = first_visit(str(game))
        app = create_app(self.visit)
        app.jinja_env.bytecode_cache = _TEMPLATES
        self.client = app.test_client()
        self.open("/")

    def open(self, address):
        self._see(self.client.get(address))

    def _see(self, response):
        assert response.status_code == 200, response.text
        self.page = BeautifulSoup(response.text, "html.parser")
        assert "An unexpected" not in self.error
        assert len(self.page.select("[autofocus]")) <= 1

    def _form_of(self, control):
        return self.page.find(id=control["form"]) if control.has_attr("form") else control.find_parent("form")

    def press(self, label, /, **typed):
        """Press the button with the fewest words that begin with `label`, with these fields changed."""
        buttons = {each.get("aria-label") or words(each): each for each in self.page("button")}
        button = buttons[min((name for name in buttons if name.startswith(label)), key=len)]
        form = self._form_of(button)
        fields = [field for field in self.page(["input", "select", "textarea"]) if self._form_of(field) is form]
        assert not button.has_attr("disabled")
        data = {field["name"]: _value(field) for field in fields}
        if "value" in typed:
            typed[self.page.find(id="value")["name"]] = typed.pop("value")
        data |= ({button["name"]: button["value"]} if button.has_attr("name") else {}) | typed
        data = {name: value.replace("\n", "\r\n") if isinstance(value, str) else value for name, value in data.items()}
        self._see(self.client.post(button.get("formaction") or form["action"], data=data, follow_redirects=True))

    def other_tab(self):
        """It goes on showing the page as it is now."""
        return copy.copy(self)

    def say(self, by, text, thread=0):
        self.press("Post" if self.visit.thread is None else "Comment", by=by, text=text, thread=str(thread))

    def post(self, by, title, text):
        self.press("Post" if self.visit.thread is None else "Comment", by=by, title=title, text=text, thread="new")

    def edit(self, title, change):
        self.press(f"Save {title}", **{f"typed:page:{title}": change(self.typed(f"typed:page:{title}"))})

    def set_cell(self, name, value):
        self.press(f"Edit {name}:")
        self.press("Save", value=value)

    def upload(self, files):
        self.open("/games")
        self.press("Load", files=[(io.BytesIO(content), name) for name, content in files.items()])

    def texts(self, selector):
        return [words(element) for element in self.page.select(selector)]

    def typed(self, name):
        return _value(self.page.select_one(f'[name="{name}"]:not([type=hidden])'))

    @property
    def steps(self):
        return self.visit.game.sandbox.steps

    @property
    def note(self):
        return " ".join(self.texts("[role=status]"))

    @property
    def error(self):
        return " ".join(self.texts("[role=alert]"))

    @property
    def focused(self):
        return self.page.select_one("[autofocus]")

    def save_and_replay(self):
        """The saved case, which must pass by itself and end as the game in the playground stands."""
        text, sandbox = self.client.get("/case.toml").text, self.visit.game.sandbox
        (loaded,) = read_cases(Path("case.toml"), uploaded={"case.toml": text.encode()})
        outcome = run_case(loaded)
        assert outcome.failures == []
        assert outcome.notices == [notice.full_text for notice in sandbox.notices()]
        assert outcome.pages == {title: sandbox.wiki.text(title) for title in outcome.pages}
        return tomllib.loads(text)
