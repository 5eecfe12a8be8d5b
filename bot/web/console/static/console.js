// Every page works without this. It adds Copy buttons, and keeps a page that waits for the bot up to date.
"use strict";

const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 3000;

function showCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  await navigator.clipboard.writeText(button.dataset.copy);
  button.firstChild.textContent = "Copied";
  setTimeout(() => (button.firstChild.textContent = "Copy"), 2000);
});

// Only the parts that wait are replaced, so that what is being typed elsewhere stays.
async function lookAgain() {
  const waiting = document.querySelector("[data-waiting]");
  if (!waiting || document.hidden) return;
  const response = await fetch(location.href);
  if (response.redirected) return location.assign(response.url);
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.getElementById(waiting.id)?.hasAttribute("data-waiting")) return;
  if (!waiting.hasAttribute("data-live")) return location.reload();
  for (const part of document.querySelectorAll("[data-live]")) part.innerHTML = page.getElementById(part.id).innerHTML;
  waiting.removeAttribute("data-waiting");
  showCopyButtons();
}

// A failure is the bot restarting, so the next look may do better.
async function keepLooking(pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  await lookAgain().catch(() => {});
  keepLooking(Math.min(2 * pause, LONGEST_PAUSE_MS));
}

function pickOutLine({ target }) {
  const player = target.closest?.(".key li")?.dataset.player;
  for (const path of document.querySelectorAll(".plot path")) {
    path.classList.toggle("faint", player !== undefined && path.dataset.player !== player);
  }
}

document.addEventListener("mouseover", pickOutLine);
document.addEventListener("focusin", pickOutLine);
showCopyButtons();
keepLooking(FIRST_PAUSE_MS);
