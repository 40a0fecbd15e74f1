// Keeps a page up to date. It asks the server for the page again and swaps in each
// element marked data-live that has changed, so there is one way to draw anything.
//
//   body[data-poll]     the address to ask each second, if any
//   body[data-every]    the milliseconds between, where less often will do
//   form[data-refresh]  a GET form whose result is swapped in as it is filled out
//   form[data-stop]     a form whose failure to arrive must be said at once
//
// Where there is no server, window.fetchPage stands in for it. After each swap the
// document gets the event "live".
"use strict";

(() => {
  const every = Number(document.body.dataset.every ?? 1000);
  const patience = 4000;
  const drawn = new WeakMap();
  document.documentElement.classList.add("scripted");
  for (const part of document.querySelectorAll("[data-live]")) drawn.set(part, part.innerHTML);

  // A swap under a finger would swallow the tap.
  let pressed = null;
  addEventListener("pointerdown", (e) => (pressed = e.target));
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => setTimeout(() => (pressed = null), 100));

  function swap(fresh) {
    for (const next of fresh.querySelectorAll("[data-live]")) {
      const part = document.getElementById(next.id);
      if (!part || drawn.get(part) === next.innerHTML || part.contains(pressed)) continue;
      drawn.set(part, next.innerHTML);
      // Focus is kept, except on a question's buttons: the next question is another one.
      const focused = part.contains(document.activeElement) && document.activeElement;
      part.replaceChildren(...next.childNodes);
      if (focused && focused.id && !focused.closest(".call")) document.getElementById(focused.id)?.focus({ preventScroll: true });
    }
    document.dispatchEvent(new Event("live"));
  }

  function showConnection(up) {
    document.getElementById("offline").hidden = up;
    document.body.classList.toggle("stale", !up);
  }

  async function ask(address, options = {}) {
    const response = await (window.fetchPage ?? fetch)(address, { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(patience), ...options });
    return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
  }

  let misses = 0;
  async function poll() {
    try {
      const { response, page } = await ask(document.body.dataset.poll);
      if (response.status === 401 || response.status === 404) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      misses = 0;
      if (document.body.dataset.poll !== "/now") document.body.dataset.poll = page.body.dataset.poll;
      swap(page);
    } catch {
      misses++;
    }
    showConnection(misses === 0);
    setTimeout(poll, every);
  }
  if (document.body.dataset.poll) setTimeout(poll, every);

  let latest = 0;
  let typing;
  async function refresh(form) {
    const turn = ++latest;
    const address = `${form.getAttribute("action") ?? location.pathname}?${new URLSearchParams(new FormData(form))}`;
    try {
      const { response, page } = await ask(address);
      if (turn !== latest || !form.isConnected) return;
      form.classList.toggle("refused", !response.ok);
      if (response.ok) history.replaceState(null, "", address);
      swap(page);
    } catch {
      showConnection(false);
    }
  }
  addEventListener("input", ({ target }) => {
    if (!target.form?.matches("[data-refresh]")) return;
    clearTimeout(typing);
    typing = setTimeout(refresh, 200, target.form);
  });

  // Sent plainly, a stop that does not arrive would leave the browser's own error page.
  addEventListener("submit", async (e) => {
    if (!e.target.matches("[data-stop]")) return;
    e.preventDefault();
    try {
      const { response, page } = await ask(e.target.action, { method: "POST", keepalive: true });
      if (response.redirected) return location.assign(response.url);
      document.getElementById("main").replaceChildren(...page.getElementById("main").childNodes);
      document.getElementById("main").focus();
    } catch {
      showConnection(false);
    }
  });
})();
