"""The views of a job, as lines in a terminal."""

from typing import TextIO

from station.workflows.desk.view import View

_LETTERS = {
    "N": ("#   #", "##  #", "# # #", "#  ##", "#   #"),
    "E": ("#####", "#    ", "#### ", "#    ", "#####"),
    "S": (" ####", "#    ", " ### ", "    #", "#### "),
    "W": ("#   #", "#   #", "# # #", "## ##", "#   #"),
}
_INDENTS = {"W": 0, "N": 16, "S": 16, "E": 32}


class Screen:
    """Prints what is new in each view."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._news = 0
        self._printed: dict[str, str] = {}

    def draw(self, view: View) -> None:
        scene, news = view.scene, view.news
        if view.news_number != self._news and news.message:
            self._tell(view)
        self._news = view.news_number
        if view.over:
            return
        words = (f"{'Enter' if c.on_enter else c.word} = {c.label}" for c in scene.choices if len(c.word) > 1)
        counts = "  ".join(f"{seat} {count}" for seat, count in scene.counts.items())
        self._once("trouble", view.trouble)
        self._once("title", f"\n{scene.title}")
        self._once("prompt", scene.prompt)
        self._once("counts", f"  {counts}" if not news.message and any(scene.counts.values()) else "")
        self._once("choices", f"  ({'; '.join(words)})" if scene.choices else "")
        if scene.cards and self._out.isatty():
            print(f"  {'#' * (scene.cards // 2):<26} {scene.cards:2}", end="\r", file=self._out, flush=True)

    def _tell(self, view: View) -> None:
        news = view.news
        lines = [news.message, *(f"  {line}" for line in news.details)]
        if news.seat and news.streak > 1 and news.message == news.seat.label:
            lines[0] += f" again ({news.streak} in a row)"
        if self._out.isatty():
            lines[0] = lines[0].ljust(32) + ("\a" if news.seat or news.mood in ("warn", "bad") else "")
            if news.seat:
                rows = (row.replace(" ", "  ").replace("#", "██") for row in _LETTERS[news.seat])
                lines[:0] = ["", *(" " * _INDENTS[news.seat] + row for row in rows)]
        print("\n".join(lines), file=self._out, flush=True)

    def _once(self, part: str, text: str) -> None:
        if text and text != self._printed.get(part):
            print(text, file=self._out, flush=True)
        self._printed[part] = text
