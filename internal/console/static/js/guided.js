// Counts a guided cook's timers down between polls. The hub says how long each has
// left; this only subtracts the time since it said so, and never reads the date.
"use strict";

(() => {
  const two = (n) => String(n).padStart(2, "0");
  function clock(ms) {
    const s = Math.max(Math.ceil(ms / 1000), 0);
    return s < 3600 ? `${Math.floor(s / 60)}:${two(s % 60)}` : `${Math.floor(s / 3600)}:${two(Math.floor(s / 60) % 60)}:${two(s % 60)}`;
  }

  const heard = new WeakMap();
  function draw() {
    for (const left of document.querySelectorAll("#guided-left data")) {
      if (!heard.has(left)) heard.set(left, performance.now());
      const face = document.querySelector(`[data-timer="${left.dataset.for}"]`);
      const text = clock(left.value - (performance.now() - heard.get(left)));
      if (face && face.textContent !== text) face.textContent = text;
    }
  }
  draw();
  setInterval(draw, 250);

  // Someone who moves on by keyboard finds the same button under their finger,
  // or else the check that is holding it.
  addEventListener("submit", ({ submitter }) => {
    if (submitter?.matches(".moves :focus-visible")) sessionStorage.moved = submitter.id;
  });
  if (sessionStorage.moved) {
    const again = sessionStorage.moved === "next" ? ".owed input:not([type=hidden]), #next:enabled" : "#back:enabled";
    (document.querySelector(again) ?? document.querySelector(".owed, #main")).focus();
    delete sessionStorage.moved;
  }

  document.addEventListener("live", () => {
    // The page of a cook that has ended, here on another phone, is not polled.
    if (document.body.dataset.poll === "/now") location.reload();
    draw();
  });
})();
