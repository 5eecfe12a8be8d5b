// Comforts that a plain form cannot give. The game itself is all on the server.

// The second click of a double-click may land on the next page, where the server cannot tell it from a new one.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

// The page is one form, so each box names the button that Enter or Escape presses.
addEventListener("keydown", (event) => {
  const key = { Enter: "enter", Escape: "escape" }[event.key];
  const box = key && !event.isComposing && event.target.closest(`[data-${key}]`);
  if (!box) return;
  event.preventDefault();
  document.getElementById(box.dataset[key]).click();
});

// Each press loads a new page, which goes on from where the last was scrolled to.
const scrollers = [document.scrollingElement, ...document.querySelectorAll(".side, .scroll, .wikitext, .read-back")];
const game = document.forms.game?.elements.game.value;
let isSending = false;

addEventListener("submit", () => {
  isSending = true;
  sessionStorage.scrolled = JSON.stringify({ game, places: scrollers.map((each) => [each.scrollLeft, each.scrollTop]) });
});

function restoreScrolling() {
  const last = JSON.parse(sessionStorage.scrolled ?? "{}");
  sessionStorage.removeItem("scrolled");
  if (game && last.game === game) last.places.forEach((place, index) => scrollers[index]?.scrollTo(...place));
}

// Reloading or closing the tab sends no form, so it would lose what has been typed since the last press.
addEventListener("beforeunload", (event) => {
  const hasTyped = [...document.querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue);
  if (hasTyped && !isSending) event.preventDefault();
});

function showFirstChange(table) {
  const cell = table.querySelector(".changed");
  const overhang = cell ? cell.getBoundingClientRect().right - table.getBoundingClientRect().right : 0;
  if (overhang > 0) table.scrollLeft += overhang;
}

function placeCaret(box) {
  if (box.id === "value") box.setSelectionRange(0, box.value.length);
  else if (["text", "order"].includes(box.id)) box.setSelectionRange(box.value.length, box.value.length);
  else if (box.dataset.find && box.value.includes(box.dataset.find)) {
    const start = box.value.indexOf(box.dataset.find);
    box.setSelectionRange(start, start + box.dataset.find.length);
  }
}

restoreScrolling();
const focused = document.querySelector("[autofocus]");
if (!focused?.closest(".scroll")) document.querySelectorAll(".scroll").forEach(showFirstChange);
if (focused) {
  placeCaret(focused);
  const outcome = document.getElementById("outcome");
  for (const each of [outcome, focused]) each?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
