// Adds keys, revealing, selecting and lease renewal to pages that the server has drawn. It never writes HTML.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";

// --- Keys: a control names its own in aria-keyshortcuts.

function keyName(event) {
  if (!/^[a-z]$/i.test(event.key)) return event.key;
  return (event.shiftKey ? "Shift+" : "") + event.key.toUpperCase(); // Caps Lock is not Shift
}

function moveRow(step) {
  const rows = all("[data-row]:has([data-open])");
  const current = rows.indexOf(document.activeElement.closest("[data-row]"));
  rows[Math.max(0, current + step)]?.querySelector("[data-open]").focus();
}

const ROW_KEYS = {
  J: () => moveRow(1),
  K: () => moveRow(-1),
  X: () => document.activeElement.closest("[data-row]")?.querySelector("[type=checkbox]")?.click(),
};

function keyInField(event, field) {
  const enter = event.key === "Enter" && !event.isComposing;
  if (enter && (event.ctrlKey || event.metaKey) && field.matches("textarea")) {
    field.form.requestSubmit();
  } else if (event.key === "Escape" || (enter && field.closest(".details"))) {
    event.preventDefault();
    field.blur();
  }
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches(TYPING)) return keyInField(event, event.target);
  if (!("shortcuts" in document.body.dataset) || event.ctrlKey || event.metaKey || event.altKey) return;
  const name = keyName(event);
  if (one(":popover-open") && name !== "?") return;
  if (name in ROW_KEYS) return ROW_KEYS[name]();
  const control = all("[aria-keyshortcuts]").find(
    (candidate) => candidate.getAttribute("aria-keyshortcuts") === name && candidate.checkVisibility(),
  );
  if (!control || event.repeat) return; // a key held down must not decide post after post
  event.preventDefault();
  if (control.matches(TYPING)) control.focus();
  else control.click();
});

// A second press while the next page loads would be refused, and its notice would hide the first one's.
let submitting = false;
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (submitting || (question && !confirm(question))) return event.preventDefault();
  submitting = true;
  setTimeout(() => (submitting = false), 5000);
});
addEventListener("pageshow", () => (submitting = false));

// --- Revealing

function veil(text, veiled) {
  text.classList.toggle("veiled", veiled);
  text.ariaHidden = veiled;
}

for (const text of all(".veiled")) text.addEventListener("click", () => veil(text, false));

for (const button of all("[data-reveal]")) {
  const texts = button.closest(".card, main").querySelectorAll(".veiled");
  const label = button.querySelector("span");
  button.addEventListener("click", () => {
    const blurring = label.textContent === "Blur";
    for (const text of texts) veil(text, blurring);
    label.textContent = blurring ? "Reveal" : "Blur";
  });
}

// --- Selecting rows

one("[data-selection]")?.addEventListener("change", (event) => {
  const boxes = all("[name=ids]:enabled");
  const selectAll = one("[data-select-all]");
  if (event.target === selectAll) for (const box of boxes) box.checked = selectAll.checked;
  const count = boxes.filter((box) => box.checked).length;
  selectAll.checked = count > 0 && count === boxes.length;
  selectAll.indeterminate = count > 0 && count < boxes.length;
  one("[data-selected]").textContent = count ? `${count} selected` : "Select all on this page";
});

// --- Keeping the lease while the page is open

const leased = one("[data-renew-seconds]");
if (leased) {
  const renew = async () => {
    const body = new URLSearchParams({ csrf: leased.elements.csrf.value, id: leased.elements.id.value });
    const answer = await fetch("/renew", { method: "POST", body, redirect: "manual" }).catch(() => null);
    if (answer && answer.status < 500) one("#lease-lost").hidden = answer.ok; // an outage may pass before the lease does
  };
  setInterval(renew, 1000 * leased.dataset.renewSeconds);
  document.addEventListener("visibilitychange", () => document.hidden || renew());
}

// Only in view: a tab that nobody looks at should not take a post from the others.
const waiting = one("[data-reload-seconds]");
if (waiting) setInterval(() => document.hidden || location.replace("/"), 1000 * waiting.dataset.reloadSeconds);

// --- Logging in: the code moves from the address into the form, and only the button spends it.

function takeLoginCode() {
  const login = one("#login");
  if (!login || !location.hash) return;
  login.elements.secret.value = location.hash.slice(1);
  history.replaceState(null, "", "/login");
  for (const part of all("[data-without-link]")) part.hidden = true;
  one("[data-with-link]").hidden = false;
  login.querySelector("button").focus();
}
takeLoginCode();
addEventListener("hashchange", takeLoginCode);

for (const field of all("[data-copy]")) field.addEventListener("focus", () => field.select());

// On a phone the navigation scrolls sideways.
for (const current of all("nav [aria-current]")) {
  const bar = current.parentElement;
  bar.scrollLeft = current.offsetLeft - (bar.clientWidth - current.clientWidth) / 2;
}
