// Remembers the pantry in this browser. An address with a list of its own shows
// that list, and replaces ours only once the person changes it.
"use strict";

(() => {
  const form = document.getElementById("pantry");
  const name = "cookwala.pantry";
  try {
    const kept = localStorage.getItem(name);
    if (kept && !location.search) return location.replace(`/pantry?${kept}`);
    form.addEventListener("input", () => localStorage.setItem(name, new URLSearchParams(new FormData(form))));
    document.getElementById("clear").addEventListener("click", () => localStorage.removeItem(name));
  } catch {
    // With storage turned off, the list lives in the address alone.
  }
})();
